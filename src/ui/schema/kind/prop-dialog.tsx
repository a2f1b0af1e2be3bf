import { useState, type ReactNode } from "react";
import type { Json, Kind } from "../../../kernel-sim";
import { NAME_PATTERNS } from "../../../kernel-sim/grammar";
import { toLongForm, TypeField } from "../../canvas/fields";
import { normalizeName } from "../../declarations/normalize-name";
import { Banner, Field, pluralize, TextInput } from "../../components";
import { useRequest, useRingside } from "../../store";
import { EditDialog } from "../edit-dialog";
import type { MemberDraft } from "./changes";
import { suggestLinkNames } from "./link-names";
import { deleteMember, saveMember } from "./save";

export interface MemberDialogProps {
  readonly kind: Kind;
  /** The prop to edit. Omitted for a new prop. */
  readonly previous?: MemberDraft["previous"];
  readonly onClose: () => void;
}

interface PropDialogProps extends MemberDialogProps {
  /** The form's initial name and type. Default: `previous`. */
  readonly initialValue?: MemberDraft["previous"];
  /** Extra fields, rendered above the others. */
  readonly children?: ReactNode;
}

export function PropDialog({
  kind,
  previous,
  initialValue = previous,
  onClose,
  children,
}: PropDialogProps): ReactNode {
  const kinds = useRingside((state) => state.definitions.kinds);
  const [name, setName] = useState(initialValue?.name ?? "");
  const [rawType, setRaw] = useState<Json>(initialValue?.raw ?? "string?");
  const { value: objectCount = 0 } = useRequest(
    kind.name,
    async (session) =>
      (await session.getTablePage({ kind: kind.name, limit: 1, derived: [] })).total,
  );
  const requiresValue = (type: Json): boolean =>
    !toLongForm(type).optional && toLongForm(type).default === undefined;
  const mayInvalidateObjects =
    objectCount > 0 &&
    requiresValue(rawType) &&
    (previous === undefined || !requiresValue(previous.raw));
  const isRenamed =
    previous !== undefined && normalizeName(name, NAME_PATTERNS.prop) !== previous.name;
  const setType = (newType: Json): void => {
    const { ref } = toLongForm(newType);
    const isNewRef = typeof ref === "string" && ref !== toLongForm(rawType).ref;
    const prop = normalizeName(name, NAME_PATTERNS.prop);
    setRaw(
      isNewRef ? { ...toLongForm(newType), ...suggestLinkNames(kind, prop, ref, kinds) } : newType,
    );
  };
  return (
    <EditDialog
      title={previous ? `${kind.name}.${previous.name}` : `New prop of ${kind.name}`}
      onSave={() =>
        saveMember(kind, {
          section: "props",
          previous,
          name: normalizeName(name, NAME_PATTERNS.prop),
          raw: rawType,
        })
      }
      onDelete={previous && (() => deleteMember(kind, previous.name))}
      onClose={onClose}
    >
      {children}
      <Field
        label="Name"
        hint={
          isRenamed
            ? "Data, applied Acts, expressions, recipes, Functions and tests are updated."
            : undefined
        }
      >
        <TextInput mono placeholder="unitPrice" value={name} onChange={setName} />
      </Field>
      <TypeField isStoredProp value={rawType} onChange={setType} />
      {mayInvalidateObjects && (
        <Banner tone="warning">
          {kind.name} has {pluralize(objectCount, "object")} already. Unless each has a value for
          this, give it a default or make it optional.
        </Banner>
      )}
    </EditDialog>
  );
}
