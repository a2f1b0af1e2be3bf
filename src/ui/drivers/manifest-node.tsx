import type { ComponentProps, ReactNode } from "react";
import { isObject, getOwnProperty, type Json, type JsonObject, type Type } from "../../kernel-sim";
import { setYamlValue, type YamlPath } from "../../recipes/edits";
import { Field, TextInput, ValueInput } from "../components";
import { editManifest } from "../store";

/** The raw value at `path` in the manifest, with a setter that edits only that value. */
export class ManifestNode {
  constructor(
    readonly path: YamlPath,
    readonly value: Json | undefined,
  ) {}

  get text(): string {
    return typeof this.value === "string" ? this.value : "";
  }

  get members(): JsonObject {
    return isObject(this.value) ? this.value : {};
  }

  getChild(key: string): ManifestNode {
    return new ManifestNode([...this.path, key], getOwnProperty(this.members, key));
  }

  /** `undefined` removes the key. */
  readonly set = (value: Json | undefined): void => {
    editManifest((text) => setYamlValue(text, this.path, value));
  };
}

interface ManifestFieldProps {
  readonly label: string;
  readonly node: ManifestNode;
  readonly hint?: ReactNode;
}

type ManifestTextFieldProps = ManifestFieldProps &
  Omit<ComponentProps<typeof TextInput>, keyof ManifestFieldProps>;

/** An empty text removes the key from the manifest, unless `required` is set. */
export function ManifestTextField({
  label,
  node,
  hint,
  required,
  ...rest
}: ManifestTextFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <TextInput
        value={node.text}
        onChange={(text) => node.set(text || (required ? "" : undefined))}
        {...rest}
      />
    </Field>
  );
}

export function ManifestValueField({
  label,
  node,
  hint,
  type,
}: ManifestFieldProps & { type: Type }): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <ValueInput type={type} value={node.value} onChange={node.set} />
    </Field>
  );
}
