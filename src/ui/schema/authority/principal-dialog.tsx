import { Plus, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Halt, OWNER_PRINCIPAL, type Json, type Principal } from "../../../kernel-sim";
import { NAME_PATTERNS } from "../../../kernel-sim/grammar";
import { removeYamlValue, renameYamlKey, setYamlValue, getYamlValue } from "../../../recipes/edits";
import { MANIFEST_FILE } from "../../../workspace";
import { assertNameAvailable } from "../../canvas/fields";
import { Button, Field, IconButton, Select, TextInput, ValueInput } from "../../components";
import { changeFiles, changeFilesWithUndo, getState, setPrincipal, useRingside } from "../../store";
import { EditDialog } from "../edit-dialog";

const ATTRIBUTE_TYPES = [{ value: "string", label: "text" }, "number", "boolean", "json"] as const;

interface PrincipalAttribute {
  readonly name: string;
  readonly type: "string" | "number" | "boolean" | "json";
  readonly value: Json | undefined;
}

function toAttribute([name, value]: [string, Json]): PrincipalAttribute {
  const type = typeof value;
  return {
    name,
    value,
    type: type === "string" || type === "number" || type === "boolean" ? type : "json",
  };
}

export function PrincipalDialog({
  existingPrincipal,
  initialRole,
  onClose,
}: {
  existingPrincipal?: Principal;
  initialRole?: string;
  onClose: () => void;
}): ReactNode {
  const roleNames = [...useRingside((state) => state.definitions.roles).keys()];
  const [name, setName] = useState(existingPrincipal?.name ?? "");
  const [role, setRole] = useState(existingPrincipal?.role ?? initialRole ?? roleNames[0] ?? "");
  const [attributes, setAttributes] = useState(
    Object.entries(existingPrincipal?.attrs ?? {}).map(toAttribute),
  );
  const updateAttribute = (index: number, changes: Partial<PrincipalAttribute>): void =>
    setAttributes(
      attributes.map((attribute, attributeIndex) =>
        attributeIndex === index ? { ...attribute, ...changes } : attribute,
      ),
    );
  return (
    <EditDialog
      title={existingPrincipal?.name ?? "New principal"}
      onSave={() => savePrincipal(existingPrincipal, name.trim(), role, attributes)}
      onDelete={existingPrincipal && (() => deletePrincipal(existingPrincipal.name))}
      onClose={onClose}
    >
      <Field label="Name">
        <TextInput mono value={name} onChange={setName} />
      </Field>
      <Field label="Role">
        <Select value={role} options={roleNames} onChange={setRole} />
      </Field>
      <fieldset className="schema-section">
        <legend className="field-head">Attributes, which grants read as principal.attrs</legend>
        {attributes.map((attribute, index) => (
          <div key={index} className="schema-attr">
            <TextInput
              mono
              aria-label={`Attribute ${index + 1}`}
              placeholder="limit"
              value={attribute.name}
              onChange={(newName) => updateAttribute(index, { name: newName })}
            />
            <Select
              aria-label={`Type of attribute ${index + 1}`}
              options={ATTRIBUTE_TYPES}
              value={attribute.type}
              onChange={(type) =>
                updateAttribute(index, { type, value: type === "boolean" ? false : undefined })
              }
            />
            <ValueInput
              label={`Value of attribute ${index + 1}`}
              type={{ type: attribute.type }}
              value={attribute.value}
              onChange={(value) => updateAttribute(index, { value })}
            />
            <IconButton
              icon={X}
              label={`Remove attribute ${index + 1}`}
              onClick={() => setAttributes(attributes.toSpliced(index, 1))}
            />
          </div>
        ))}
        <Button
          size="small"
          icon={Plus}
          onClick={() =>
            setAttributes([...attributes, { name: "", type: "string", value: undefined }])
          }
        >
          Add an attribute
        </Button>
      </fieldset>
    </EditDialog>
  );
}

function savePrincipal(
  existingPrincipal: Principal | undefined,
  name: string,
  role: string,
  attributes: readonly PrincipalAttribute[],
): void {
  const { files, definitions, principal } = getState();
  if (name !== existingPrincipal?.name)
    assertNameAvailable(name, NAME_PATTERNS.person, [
      OWNER_PRINCIPAL,
      ...definitions.principals.keys(),
    ]);
  attributes.forEach((attribute, index) => {
    assertNameAvailable(
      attribute.name,
      NAME_PATTERNS.any,
      attributes.slice(0, index).map((otherAttribute) => otherAttribute.name),
    );
    if (attribute.type !== "number" || typeof attribute.value === "number") return;
    throw new Halt("invalid", {
      code: "bad-value",
      message: `Attribute ${attribute.name} is not a number.`,
      fix: "Enter a number, or change its type to text.",
    });
  });
  const manifest = files.get(MANIFEST_FILE) ?? "";
  const rawPrincipal = {
    ...(existingPrincipal?.description !== undefined && {
      description: existingPrincipal.description,
    }),
    role,
    ...(attributes.length > 0 && {
      attrs: Object.fromEntries(
        attributes.map((attribute) => [attribute.name, attribute.value ?? null]),
      ),
    }),
  };
  const renamedManifest = existingPrincipal
    ? renameYamlKey(manifest, ["principals", existingPrincipal.name], name)
    : manifest;
  const updatedTests = existingPrincipal
    ? findPrincipalTests(existingPrincipal.name).map(
        (path) => [path, setYamlValue(files.get(path) ?? "", ["principal"], name)] as const,
      )
    : [];
  changeFiles(
    new Map([
      [MANIFEST_FILE, setYamlValue(renamedManifest, ["principals", name], rawPrincipal)],
      ...updatedTests,
    ]),
  );
  if (principal === existingPrincipal?.name) setPrincipal(name);
}

function findPrincipalTests(principal: string): string[] {
  const { session, files } = getState();
  return session.workspace.tests.filter(
    (path) => getYamlValue(files.get(path) ?? "", ["principal"]) === principal,
  );
}

function deletePrincipal(name: string): void {
  const { files, principal } = getState();
  if (principal === name) setPrincipal(OWNER_PRINCIPAL);
  changeFilesWithUndo(
    new Map([
      [MANIFEST_FILE, removeYamlValue(files.get(MANIFEST_FILE) ?? "", ["principals", name])],
    ]),
    `Deleted ${name}`,
  );
}
