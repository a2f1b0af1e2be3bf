import { ChevronRight, FileCode, Plus } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { Halt } from "../../kernel-sim";
import { findUnusedName, getYamlValue } from "../../recipes/edits";
import { MANIFEST_FILE } from "../../workspace";
import { Badge, Button, ProblemList } from "../components";
import { revealLocation, useRingside } from "../store";
import { ConnectionCard } from "./live/connection-card";
import { getDriverTargets } from "./live/connection-settings";
import { OAuthForm } from "./oauth-form";
import { OpEditor } from "./op/op-editor";
import { ManifestTextField, ManifestNode } from "./manifest-node";
import "./drivers.css";

export default function DriverEditor({ name }: { name: string }): ReactNode {
  const manifest = useRingside((state) => state.files.get(MANIFEST_FILE) ?? "");
  const definitions = useRingside((state) => state.definitions);
  const problems = useRingside((state) => state.problems).filter(
    ({ file }) => file === MANIFEST_FILE,
  );
  const driver = useMemo(() => readDriverNode(manifest, name), [manifest, name]);
  const opNames = Object.keys(driver?.getChild("ops").members ?? {});
  const [openOpName, setOpenOpName] = useState(opNames.length === 1 ? opNames[0] : undefined);
  if (driver === undefined) return <ProblemList problems={problems} />;

  const [origin] = getDriverTargets(definitions, name).origins;
  const addOp = (): void => {
    const op = findUnusedName("op", opNames);
    driver
      .getChild("ops")
      .getChild(op)
      .set({ output: { props: { ok: "boolean" } }, mock: { ok: true } });
    setOpenOpName(op);
  };
  return (
    <div className="pane">
      <div className="toolbar">
        <h2 className="grow truncate">{name}</h2>
        <Button
          size="small"
          variant="ghost"
          icon={FileCode}
          onClick={() =>
            revealLocation(definitions.drivers.get(name)?.location ?? { file: MANIFEST_FILE })
          }
        >
          YAML
        </Button>
        <Button size="small" icon={Plus} onClick={addOp}>
          Add op
        </Button>
      </div>
      <div className="scroll">
        <div className="driver padded stack">
          <ConnectionCard driver={name} />
          <ul className="driver-ops card" aria-label="Ops">
            {opNames.map((op) => (
              <li key={op}>
                <OpRow
                  name={op}
                  op={driver.getChild("ops").getChild(op)}
                  isOpen={op === openOpName}
                  onToggle={() => setOpenOpName(op === openOpName ? undefined : op)}
                />
                {op === openOpName && (
                  <OpEditor
                    driver={name}
                    name={op}
                    op={driver.getChild("ops").getChild(op)}
                    onRenamed={setOpenOpName}
                  />
                )}
              </li>
            ))}
            {opNames.length === 0 && (
              <li className="padded muted">
                An op is one operation of the service. This driver has none yet.
              </li>
            )}
          </ul>
          {problems.length > 0 && <ProblemList problems={problems} />}
          <ManifestTextField label="Driver description" node={driver.getChild("description")} />
          {(origin ?? driver.getChild("oauth").value) !== undefined && (
            <OAuthForm node={driver.getChild("oauth")} origin={origin ?? ""} />
          )}
        </div>
      </div>
    </div>
  );
}

/** Returns `undefined` if `manifest` does not parse. */
function readDriverNode(manifest: string, name: string): ManifestNode | undefined {
  try {
    return new ManifestNode(["drivers", name], getYamlValue(manifest, ["drivers", name]));
  } catch (error) {
    if (error instanceof Halt) return undefined;
    throw error;
  }
}

interface OpRowProps {
  readonly name: string;
  readonly op: ManifestNode;
  readonly isOpen: boolean;
  readonly onToggle: () => void;
}

function OpRow({ name, op, isOpen, onToggle }: OpRowProps): ReactNode {
  const httpNode = op.getChild("http");
  const isRead = op.getChild("effect").text === "read";
  const path = httpNode.getChild("url").text.replace(/^https?:\/\/[^/]*/, "");
  return (
    <button type="button" className="driver-op row" aria-expanded={isOpen} onClick={onToggle}>
      <ChevronRight />
      <strong className="mono">{name}</strong>
      <span className="grow truncate mono muted">
        {httpNode.value ? `${httpNode.getChild("method").text} ${path || "/"}` : "simulated"}
      </span>
      <Badge tone={isRead ? "info" : "call"}>{isRead ? "read" : "write"}</Badge>
    </button>
  );
}
