import { Check, ShieldQuestion, ShieldX } from "lucide-react";
import type { ReactNode } from "react";
import { isUnconditional } from "../../../kernel-sim";
import { describeConditions } from "../../canvas/grants";
import { Button, Dialog, Switch } from "../../components";
import { editManifest, openTab, useRingside } from "../../store";
import { appendToRole, removeExport } from "./role-changes";
import { getRoleAccess } from "./role-access";

interface RoleAccessDialogProps {
  readonly role: string;
  readonly name: string;
  readonly onClose: () => void;
}

/** Explains the access of `role` to `name`, with controls to export it and add missing grants. */
export function RoleAccessDialog({ role, name, onClose }: RoleAccessDialogProps): ReactNode {
  const definitions = useRingside((state) => state.definitions);
  if (!definitions.roles.has(role)) return null;
  const { isExported, requirements, missingCapabilities } = getRoleAccess(definitions, role, name);
  const addGrants = (capabilities: readonly string[]): void =>
    editManifest((text) => appendToRole(text, role, "grants", capabilities));
  const setExported = (shouldExport: boolean): void =>
    editManifest((text) =>
      shouldExport
        ? appendToRole(text, role, "exports", [name])
        : removeExport(text, definitions, role, name),
    );
  const footer = (
    <>
      <Button variant="ghost" onClick={() => openTab({ type: "role", name: role })}>
        Open the role
      </Button>
      <span className="grow" />
      {missingCapabilities.length > 1 && (
        <Button onClick={() => addGrants(missingCapabilities)}>
          Grant all {missingCapabilities.length}
        </Button>
      )}
      <Button variant="primary" onClick={onClose}>
        Done
      </Button>
    </>
  );
  return (
    <Dialog
      title={`${role} and ${name}`}
      description="A role needs both: the name among its exports, and a grant for each capability."
      footer={footer}
      onClose={onClose}
    >
      <Switch label={`Export ${name} to ${role}`} checked={isExported} onChange={setExported} />
      <ul className="schema-members card">
        {requirements.map(({ capability, grants }) => {
          const isFullyGranted = grants.length > 0 && grants.every(isUnconditional);
          const Icon = isFullyGranted ? Check : grants.length > 0 ? ShieldQuestion : ShieldX;
          return (
            <li
              key={capability}
              className="schema-requirement"
              data-tone={isFullyGranted ? "success" : grants.length > 0 ? "warning" : "danger"}
            >
              <Icon className="toned" />
              <span className="mono">{capability}</span>
              <span className="muted small grow">
                {isFullyGranted
                  ? "granted"
                  : grants.length > 0
                    ? `only ${describeConditions(grants)}`
                    : "not granted"}
              </span>
              {grants.length === 0 && (
                <Button
                  size="small"
                  aria-label={`Grant ${capability}`}
                  onClick={() => addGrants([capability])}
                >
                  Grant
                </Button>
              )}
            </li>
          );
        })}
      </ul>
    </Dialog>
  );
}
