import { useState, type ReactNode } from "react";
import type { Kind } from "../../../kernel-sim";
import { serializeType } from "../../../kernel-sim/grammar";
import { findUnusedName } from "../../../recipes/edits";
import { toLongForm, lowercaseFirstLetter, toShortForm } from "../../canvas/fields";
import { Field, Select } from "../../components";
import { useRingside } from "../../store";
import { suggestLinkNames, getMemberNames } from "../kind/link-names";
import { PropDialog } from "../kind/prop-dialog";

interface LinkDialogProps {
  readonly kind: Kind;
  readonly target: string;
  readonly onClose: () => void;
}

/**
 * Links `kind` to `target` with a new ref prop, or by converting a prop that already holds its ids.
 */
export function LinkDialog({ kind, target, onClose }: LinkDialogProps): ReactNode {
  const kinds = useRingside((state) => state.definitions.kinds);
  const [existingPropName, setExistingPropName] = useState("");
  const eligiblePropNames = [...kind.props].flatMap(([prop, { type }]) =>
    ["string", "integer", "enum"].includes(type) ? prop : [],
  );
  const type = kind.props.get(existingPropName);
  const previousMember = type && { name: existingPropName, raw: serializeType(type) };
  const name =
    previousMember?.name ??
    findUnusedName(`${lowercaseFirstLetter(target)}Id`, getMemberNames(kind));
  const {
    optional,
    description,
    column,
    was: formerNames,
  } = toLongForm(previousMember?.raw ?? "string?");
  const linkNames = suggestLinkNames(kind, name, target, kinds);
  const rawType = toShortForm({
    ref: target,
    ...linkNames,
    optional,
    description,
    column,
    was: formerNames,
  });
  return (
    <PropDialog
      key={existingPropName}
      kind={kind}
      previous={previousMember}
      initialValue={{ name, raw: rawType }}
      onClose={onClose}
    >
      {eligiblePropNames.length > 0 && (
        <Field label={`Prop that holds the ${target} id`}>
          <Select
            options={[{ value: "", label: "a new prop" }, ...eligiblePropNames]}
            value={existingPropName}
            onChange={setExistingPropName}
          />
        </Field>
      )}
    </PropDialog>
  );
}
