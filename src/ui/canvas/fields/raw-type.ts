import { isObject, type Json, type JsonObject } from "../../../kernel-sim";

const TYPE_CONSTRUCTOR_KEYS = ["enum", "list", "props", "ref"] as const;
/** Keys that apply to every type, and are therefore preserved when the type changes. */
const COMMON_KEYS = ["optional", "description", "column", "was"];

/** Converts `rawType` to its long form: an object with `optional` as a key. */
export function toLongForm(rawType: Json | undefined): JsonObject {
  const longForm = isObject(rawType) ? rawType : { type: rawType ?? "string" };
  if (typeof longForm.type !== "string" || !longForm.type.endsWith("?")) return longForm;
  return { ...longForm, type: longForm.type.slice(0, -1), optional: true };
}

/** Converts `longForm` to the shortest equivalent raw type, omitting unset keys. */
export function toShortForm(longForm: Readonly<Record<string, Json | undefined>>): Json {
  const entries = Object.entries(longForm).filter(
    ([key, value]) => value !== undefined && !(key === "optional" && !value),
  );
  const { type, optional } = longForm;
  const isPlain = entries.every(([key]) => key === "type" || key === "optional");
  if (isPlain && typeof type === "string") return optional ? `${type}?` : type;
  return Object.fromEntries(entries) as JsonObject;
}

/** Returns the value for the type menu: `date`, `enum`, `list`, `props`, or the kind of a ref. */
export function getTypeName(longForm: JsonObject): string {
  const constructorKey = TYPE_CONSTRUCTOR_KEYS.find((key) => key in longForm);
  const typeName = constructorKey === "ref" ? longForm.ref : (constructorKey ?? longForm.type);
  return typeof typeName === "string" ? typeName : "";
}

export const lowercaseFirstLetter = (name: string): string =>
  name.charAt(0).toLowerCase() + name.slice(1);

/**
 * Returns a raw type of `typeName` with the `COMMON_KEYS` of `longForm`. A ref gets `linkName` as
 * its `as`.
 */
export function changeTypeName(longForm: JsonObject, typeName: string, linkName?: string): Json {
  const initialTypes: Readonly<Record<string, JsonObject>> = {
    enum: { enum: ["yes", "no"] },
    list: { list: "string" },
    props: { props: {} },
    decimal: { type: "decimal", scale: 2 },
  };
  const baseType = /^[A-Z]/.test(typeName)
    ? { ref: typeName, as: linkName }
    : (initialTypes[typeName] ?? { type: typeName });
  return toShortForm({
    ...baseType,
    ...Object.fromEntries(COMMON_KEYS.map((key) => [key, longForm[key]])),
  });
}
