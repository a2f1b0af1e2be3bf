import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import {
  listCapabilities,
  isList,
  isObject,
  KIND_VERBS,
  type Definitions,
} from "../../../kernel-sim";
import { MissingDeclaration } from "../../declarations/missing-declaration";
import { toDisplayText, useDeclaration } from "../../declarations/use-declaration";
import { Banner, Button } from "../../components";
import { editManifest, openTab, useRingside } from "../../store";
import { Chip, DeclarationForm, toStringList, FormSection } from "../form-parts";
import { AddNameButton } from "./add-name-button";
import { GrantCard } from "./grant-card";
import { PrincipalList } from "./principals";
import { appendToRole } from "./role-changes";
import { RoleMocks } from "./role-mocks";
import { findMissingGrants } from "./role-access";

function listCapabilitiesAndPatterns(definitions: Definitions): string[] {
  const namespaces = [...definitions.kinds.keys(), ...definitions.drivers.keys()];
  return [
    ...KIND_VERBS.map((verb) => `*.${verb}`),
    ...listCapabilities(definitions),
    ...namespaces.map((namespace) => `${namespace}.*`),
    "*",
  ];
}

export default function RoleEditor({ name }: { name: string }): ReactNode {
  const { rawDeclaration, setValue } = useDeclaration("roles", name);
  const definitions = useRingside((state) => state.definitions);
  if (rawDeclaration === undefined) return <MissingDeclaration name={name} />;

  const exportPatterns = toStringList(rawDeclaration.exports);
  const grants = isList(rawDeclaration.grants) ? rawDeclaration.grants : [];
  const appendNames = (listKey: "exports" | "grants", names: readonly string[]): void =>
    editManifest((text) => appendToRole(text, name, listKey, names));
  const capabilityPatterns = listCapabilitiesAndPatterns(definitions);
  const missingCapabilities = findMissingGrants(definitions, name);
  const compareButton = (
    <Button icon={ShieldCheck} onClick={() => openTab({ type: "authority", name: "" })}>
      Compare the roles
    </Button>
  );
  return (
    <DeclarationForm name={name} declaration={{ rawDeclaration, setValue }} actions={compareButton}>
      <FormSection
        title="Exports"
        description="What this role can use by name: in the page, on the command line and in the shell."
      >
        {exportPatterns.length > 0 && (
          <div className="row wrap">
            {exportPatterns.map((entryName, index) => (
              <Chip
                key={index}
                name={entryName}
                onRemove={() => setValue(["exports", index], undefined)}
              />
            ))}
          </div>
        )}
        <AddNameButton
          label="Add an export"
          names={[...definitions.actions.keys(), ...capabilityPatterns].filter(
            (entryName) => !exportPatterns.includes(entryName),
          )}
          onAdd={(entryName) => appendNames("exports", [entryName])}
        />
      </FormSection>
      <FormSection
        title="Grants"
        description="What this role's Acts may do. Several grants of one capability are alternatives."
      >
        {missingCapabilities.length > 0 && (
          <div className="stack">
            <Banner
              tone="warning"
              actions={
                <Button size="small" onClick={() => appendNames("grants", missingCapabilities)}>
                  Grant {missingCapabilities.length > 1 ? "them" : "it"}
                </Button>
              }
            >
              Its exports also require {missingCapabilities.join(", ")}.
            </Banner>
          </div>
        )}
        <div className="schema-members card">
          {grants.map((grant, index) => (
            <GrantCard
              key={`${index} ${toDisplayText(isObject(grant) ? grant.allow : grant)}`}
              value={grant}
              onChange={(newGrant) => setValue(["grants", index], newGrant)}
            />
          ))}
        </div>
        <AddNameButton
          label="Add a grant"
          names={capabilityPatterns}
          onAdd={(entryName) => appendNames("grants", [entryName])}
        />
      </FormSection>
      <FormSection title="Principals" description="The principals that have this role.">
        <PrincipalList role={name} />
      </FormSection>
      <RoleMocks rawDeclaration={rawDeclaration} setValue={setValue} />
    </DeclarationForm>
  );
}
