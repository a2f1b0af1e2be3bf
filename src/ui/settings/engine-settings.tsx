import type { ReactNode } from "react";
import { Banner, Switch } from "../components";
import { updateSettings, useRingside } from "../store";

export function EngineSettings(): ReactNode {
  const isUntrusted = useRingside((state) => state.workspace.untrusted);
  const isNative = useRingside((state) => state.settings.engine === "native");
  return (
    <>
      <p className="muted">
        Functions run in an interpreter inside WebAssembly. The native engine runs them on the
        browser’s own JIT, which is much faster for heavy computing, with the same SDK and the same
        capabilities.
      </p>
      <Switch
        label="Use the native engine until this page is closed"
        checked={isNative}
        disabled={isUntrusted}
        onChange={(isEnabled) => updateSettings({ engine: isEnabled ? "native" : "sandbox" })}
      />
      <Banner tone="warning">
        {isUntrusted
          ? "This workspace is untrusted, so it runs only in the interpreter."
          : "Use it only for your own code. The step and heap limits are not enforced; the time limit and Stop still work."}
      </Banner>
    </>
  );
}
