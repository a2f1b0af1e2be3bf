import { isJsonEqual, type Json } from "../../kernel-sim";

/** A value that is compared, but that a message only names: code, or a recipe's steps. */
export class OpaqueValue {
  constructor(readonly value: Json) {}
}

/** The comparable parts of a declaration, by label. An `undefined` value is not declared. */
export type Attributes = Readonly<Record<string, Json | OpaqueValue | undefined>>;

export function toOpaqueValue(value: Json | undefined): OpaqueValue | undefined {
  return value === undefined ? undefined : new OpaqueValue(value);
}

/** Formats a name or a value as inline code on one line. It is never truncated. */
export function formatCode(value: Json): string {
  const text = typeof value === "string" && value !== "" ? value : JSON.stringify(value);
  return `\`${text.trim().replaceAll(/\s*\n\s*/g, " ")}\``;
}

export function formatCodeList(names: Iterable<string>): string {
  return Array.from(names, formatCode).join(", ");
}

/** Returns a phrase for each attribute that differs, such as "min from `0` to `1`". */
export function describeDifferences(before: Attributes, after: Attributes): string[] {
  return Object.keys({ ...before, ...after }).flatMap((label) => {
    const [oldValue, newValue] = [before[label], after[label]];
    if (isJsonEqual(unwrapValue(oldValue), unwrapValue(newValue))) return [];
    if (oldValue instanceof OpaqueValue || newValue instanceof OpaqueValue) return label;
    if (oldValue === undefined) return `added ${label} ${formatCode(newValue ?? null)}`;
    if (newValue === undefined) return `removed ${label} ${formatCode(oldValue)}`;
    // A string is quoted if the other value has another type, so that "1" differs from 1.
    const formatValue = (value: Json): string =>
      formatCode(typeof oldValue === typeof newValue ? value : JSON.stringify(value));
    return `${label} from ${formatValue(oldValue)} to ${formatValue(newValue)}`;
  });
}

function unwrapValue(value: Attributes[string]): Json | undefined {
  return value instanceof OpaqueValue ? value.value : value;
}
