import { Check, Minus, Plus, ShieldCheck, ShieldQuestion, ShieldX } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, EmptyState, TextInput } from "../../components";
import { openDialog, openTab, useRingside } from "../../store";
import { FormSection } from "../form-parts";
import { PrincipalList } from "./principals";
import { getRoleAccess, type RoleAccess } from "./role-access";
import { RoleAccessDialog } from "./role-access-dialog";

/** Rows beyond this count in a group are reachable only by search. */
const MAX_ROWS_PER_GROUP = 100;

const WRITE_VERBS = ["update", "create", "delete"];

const ACCESS_APPEARANCES = {
  allowed: { icon: Check, tone: "success" },
  conditional: { icon: ShieldQuestion, tone: "warning" },
  denied: { icon: ShieldX, tone: "danger" },
  unexported: { icon: Minus, tone: "neutral" },
} as const;

function formatAccess({
  status,
  missingCapabilities: [firstMissing, ...otherMissing],
}: RoleAccess): string {
  if (status === "denied")
    return `lacks ${firstMissing}${otherMissing.length > 0 ? ` +${otherMissing.length}` : ""}`;
  return { allowed: "yes", conditional: "with conditions", unexported: "not exported" }[status];
}

export default function AuthorityGrid(): ReactNode {
  const definitions = useRingside((state) => state.definitions);
  const [searchText, setSearch] = useState("");
  const [openCell, setOpenCell] = useState<{ role: string; name: string }>();
  const roleNames = [...definitions.roles.keys()];
  const addButton = (
    <Button icon={Plus} onClick={() => openDialog("create", "role")}>
      Add a role
    </Button>
  );
  if (roleNames.length === 0) {
    return (
      <EmptyState icon={ShieldCheck} title="There are no roles yet" action={addButton}>
        A role defines which Actions its principals can run, and what their Acts may do. Until one
        exists, only owner can run them.
      </EmptyState>
    );
  }

  const renderRowGroup = (title: string, names: readonly string[]): ReactNode => {
    const matchingNames = names.filter((name) =>
      name.toLowerCase().includes(searchText.trim().toLowerCase()),
    );
    const hiddenCount = matchingNames.length - MAX_ROWS_PER_GROUP;
    return (
      matchingNames.length > 0 && (
        <tbody>
          <tr>
            <th scope="rowgroup" colSpan={roleNames.length + 1} className="caption">
              {title}
              {hiddenCount > 0 && ` · search for ${hiddenCount} more`}
            </th>
          </tr>
          {matchingNames.slice(0, MAX_ROWS_PER_GROUP).map((name) => (
            <tr key={name}>
              <th scope="row" className="mono">
                {name}
              </th>
              {roleNames.map((role) => {
                const roleAccess = getRoleAccess(definitions, role, name);
                const { icon: Icon, tone } = ACCESS_APPEARANCES[roleAccess.status];
                return (
                  <td key={role}>
                    <button
                      type="button"
                      data-tone={tone}
                      title={roleAccess.missingCapabilities.join(", ")}
                      aria-label={`${role}, ${name}: ${formatAccess(roleAccess)}`}
                      onClick={() => setOpenCell({ role, name })}
                    >
                      <Icon />
                      {formatAccess(roleAccess)}
                    </button>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      )
    );
  };
  return (
    <section className="pane" aria-label="Authority">
      <div className="toolbar">
        {addButton}
        <span className="grow" />
        <TextInput
          className="schema-search"
          aria-label="Find a row"
          placeholder="Find a row"
          value={searchText}
          onChange={setSearch}
        />
      </div>
      <div className="scroll">
        <table className="schema-grid" aria-label="Access by role">
          <thead>
            <tr>
              <td />
              {roleNames.map((role) => (
                <th key={role} scope="col">
                  <button
                    type="button"
                    className="link"
                    onClick={() => openTab({ type: "role", name: role })}
                  >
                    {role}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          {renderRowGroup("Can run", [...definitions.actions.keys()])}
          {renderRowGroup(
            "Can browse",
            [...definitions.kinds.keys()].map((kind) => `${kind}.read`),
          )}
          {renderRowGroup(
            "Can edit directly",
            [...definitions.kinds.keys()].flatMap((kind) =>
              WRITE_VERBS.map((verb) => `${kind}.${verb}`),
            ),
          )}
        </table>
        <div className="schema-form">
          <FormSection
            title="Principals"
            description="The identities that an Act can run as. owner is built in and has every capability."
          >
            <PrincipalList />
          </FormSection>
        </div>
      </div>
      {openCell && <RoleAccessDialog {...openCell} onClose={() => setOpenCell(undefined)} />}
    </section>
  );
}
