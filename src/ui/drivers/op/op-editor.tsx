import { useState, type ReactNode } from "react";
import { SegmentedControl } from "../../components";
import { useRingside } from "../../store";
import type { ManifestNode } from "../manifest-node";
import { RetryForm } from "./retry-form";
import { HttpForm } from "./http-form";
import { MockForm } from "./mock-form";
import { OpSignatureForm } from "./op-signature-form";
import { TryOpForm } from "./try-op-form";

const OP_TABS = ["Try it", "Types", "HTTP", "Mock", "Retries"] as const;

interface OpEditorProps {
  readonly driver: string;
  readonly name: string;
  readonly op: ManifestNode;
  readonly onRenamed: (name: string) => void;
}

/** Module state, so that a renamed op or the next op opens on the same tab. */
let lastActiveTab: (typeof OP_TABS)[number] = "Try it";

export function OpEditor(props: OpEditorProps): ReactNode {
  const { driver, name, op } = props;
  const opDefinition = useRingside((state) => state.definitions.ops.get(`${driver}.${name}`));
  const [activeTab, setActiveTab] = useState(lastActiveTab);
  return (
    <div className="driver-op-body stack">
      <SegmentedControl
        label="Op section"
        options={OP_TABS}
        value={activeTab}
        onChange={(newTab) => setActiveTab((lastActiveTab = newTab))}
      />
      {activeTab === "Try it" && opDefinition && <TryOpForm op={opDefinition} />}
      {activeTab === "Types" && <OpSignatureForm {...props} />}
      {activeTab === "HTTP" && <HttpForm op={op} />}
      {activeTab === "Mock" && opDefinition && <MockForm op={op} definition={opDefinition} />}
      {activeTab === "Retries" && <RetryForm op={op} />}
    </div>
  );
}
