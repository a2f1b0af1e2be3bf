import type { ReactNode } from "react";
import { listCapabilities, expandPatterns } from "../../kernel-sim";
import { Button, Checkbox, Switch } from "../components";
import { updateSettings, useRingside } from "../store";

/** The page's equivalent of `--caps`. */
export function CeilingSettings(): ReactNode {
  const definitions = useRingside((state) => state.definitions);
  const caps = useRingside((state) => state.settings.caps);
  const allCapabilities = listCapabilities(definitions);
  const allowedCapabilities = new Set(expandPatterns(caps ?? ["*"], allCapabilities));
  const isUnrestricted = caps === undefined || caps.includes("*");
  const toggleCapability = (capability: string, isEnabled: boolean): void => {
    updateSettings({
      caps: allCapabilities.filter((candidateCapability) =>
        candidateCapability === capability
          ? isEnabled
          : allowedCapabilities.has(candidateCapability),
      ),
    });
  };
  const capabilitiesByNamespace = new Map<string, string[]>();
  for (const capability of allCapabilities) {
    const [namespace = ""] = capability.split(".");
    capabilitiesByNamespace.set(namespace, [
      ...(capabilitiesByNamespace.get(namespace) ?? []),
      capability,
    ]);
  }
  return (
    <>
      <p className="muted">
        A ceiling on every Act, table and query, regardless of what a Function declares or a role
        grants.
      </p>
      <div className="row wrap">
        <Switch
          label="Allow everything"
          checked={isUnrestricted}
          onChange={(isEnabled) => updateSettings({ caps: isEnabled ? ["*"] : ["*.read"] })}
        />
        <span className="grow" />
        <Button size="small" onClick={() => updateSettings({ caps: ["*.read"] })}>
          Reads only
        </Button>
      </div>
      <div className="settings-ceiling">
        {[...capabilitiesByNamespace].map(([namespace, capabilities]) => (
          <div key={namespace} role="group" aria-label={namespace}>
            <strong className="truncate">{namespace}</strong>
            <div className="row wrap">
              {capabilities.map((capability) => (
                <Checkbox
                  key={capability}
                  label={capability.slice(namespace.length + 1)}
                  checked={allowedCapabilities.has(capability)}
                  onChange={(isEnabled) => toggleCapability(capability, isEnabled)}
                />
              ))}
            </div>
          </div>
        ))}
      </div>
    </>
  );
}
