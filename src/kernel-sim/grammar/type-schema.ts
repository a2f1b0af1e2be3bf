import * as z from "zod";
import type { Json, JsonObject } from "../json";
import { suggestName } from "../problem";
import type { Fields, Type } from "../schema/type";
import {
  descriptionSchema,
  toZodIssue,
  jsonSchema,
  createNamedMapSchema,
  createNameSchema,
  namesSchema,
  NAME_PATTERNS,
} from "./identifiers";

export const PLAIN_TYPES = [
  "string",
  "boolean",
  "number",
  "integer",
  "decimal",
  "date",
  "datetime",
  "json",
] as const;

/** The keys that determine a type. The long form has exactly one. */
const DISCRIMINANT_KEYS = ["type", "enum", "list", "props", "ref"] as const;

/** Options that are valid only for the listed types. */
const TYPES_BY_OPTION = {
  min: ["number", "integer", "decimal"],
  max: ["number", "integer", "decimal"],
  scale: ["decimal"],
  pattern: ["string"],
  as: ["ref"],
  inverse: ["ref"],
} satisfies Record<string, Type["type"][]>;

const typeNameSchema = z.string().meta({
  description: "A primitive type. A trailing ? makes it nullable.",
  enum: PLAIN_TYPES.flatMap((name) => [name, `${name}?`]),
});

/**
 * Parses a type in short form (`date?`) or long form (`{ ref: Order, as: order }`) into a `Type`.
 */
export const typeSchema: z.ZodType<Type> = z
  .lazy(() => z.union([typeNameSchema, z.strictObject(LONG_FORM_SHAPE)]))
  .transform((rawType, context) =>
    toType(typeof rawType === "string" ? { type: rawType } : rawType, context),
  )
  .meta({ id: "type" });

/** Parses a mapping from names to types: an `input`, or a nested `props`. */
export const fieldsSchema: z.ZodType<Fields> = createNamedMapSchema(NAME_PATTERNS.any, typeSchema);

/** The keys of a type's long form, exported for schemas that extend it. */
export const LONG_FORM_SHAPE = {
  type: typeNameSchema.optional(),
  enum: z.array(z.string()).min(1).optional().describe("One of these strings."),
  list: typeSchema.optional().describe("A list of this type."),
  props: fieldsSchema.optional().describe("A nested object with these props."),
  ref: z.string().optional().describe("The id of an existing object of this kind."),
  as: createNameSchema(NAME_PATTERNS.prop)
    .optional()
    .describe("The name of the link to the referenced object."),
  inverse: createNameSchema(NAME_PATTERNS.prop)
    .optional()
    .describe("The name of the inverse link, which lists the referring objects."),
  optional: z.boolean().optional().describe("Whether the value may be null."),
  default: jsonSchema.optional().describe("The value to use if it is omitted."),
  min: z.number().optional(),
  max: z.number().optional(),
  scale: z
    .int()
    .min(0)
    .max(15)
    .optional()
    .describe("The number of digits after the decimal point."),
  pattern: z.string().optional().describe("A regular expression that the string must match."),
  column: z.string().optional().describe("The column in the data file. Default: the prop's name."),
  was: namesSchema
    .optional()
    .describe("Previous names, so that the edits of applied Acts still apply."),
  description: descriptionSchema,
};

type LongFormType = z.output<z.ZodObject<typeof LONG_FORM_SHAPE>>;

export function toType(rawType: LongFormType, context: z.RefinementCtx): Type {
  const reportBadType = (message: string, fix: string, key?: string): never => {
    context.addIssue(toZodIssue({ code: "bad-type", message, fix }, key ? [key] : [], "key"));
    return z.NEVER;
  };
  const discriminants = DISCRIMINANT_KEYS.filter(
    (discriminant) => rawType[discriminant] !== undefined,
  );
  if (discriminants.length === 0)
    return reportBadType("The type is missing.", `Add one of: ${DISCRIMINANT_KEYS.join(", ")}.`);
  if (discriminants.length > 1) {
    return reportBadType(
      `A type cannot have both ${discriminants.join(" and ")}.`,
      "Remove all but one.",
      discriminants[1],
    );
  }

  const { type: name, enum: values, list: itemType, ref: kind, ...rest } = rawType;
  const plainName = name?.replace(/\?$/, "");
  if (plainName !== undefined && !PLAIN_TYPES.some((typeName) => typeName === plainName)) {
    const fix = NAME_PATTERNS.kind.pattern.test(plainName)
      ? `For the id of an object, write { ref: ${plainName} }. ${suggestName(plainName, PLAIN_TYPES)}`
      : suggestName(plainName, PLAIN_TYPES);
    context.addIssue(
      toZodIssue({ code: "bad-type", message: `"${plainName}" is not a type.`, fix }),
    );
    return z.NEVER;
  }
  const type = plainName ?? discriminants[0];
  for (const [key, allowedTypes] of Object.entries<string[]>(TYPES_BY_OPTION)) {
    if (key in rawType && !allowedTypes.some((allowedType) => allowedType === type)) {
      return reportBadType(
        `\`${key}\` is valid for ${allowedTypes.join(", ")}, not for ${type}.`,
        `Remove \`${key}\`.`,
        key,
      );
    }
  }
  if (type === "decimal" && rawType.scale === undefined) {
    return reportBadType("A decimal type requires `scale`.", "Write { type: decimal, scale: 2 }.");
  }
  if ((rawType.min ?? -Infinity) > (rawType.max ?? Infinity)) {
    return reportBadType(
      `\`min\` (${rawType.min}) is greater than \`max\` (${rawType.max}).`,
      "Swap `min` and `max`.",
      "min",
    );
  }
  if (values !== undefined && new Set(values).size < values.length) {
    return reportBadType("`enum` has a duplicate value.", "Remove the duplicate.", "enum");
  }
  return {
    type,
    ...(values && { values }),
    ...(itemType && { of: itemType }),
    ...(kind !== undefined && { kind }),
    ...rest,
    ...(name !== plainName && { optional: true }),
  } as Type;
}

/** Converts `type` to its YAML representation, in the short form if there is one. */
export function serializeType(type: Type): Json {
  const { type: name, ...rest } = type;
  const serializeDiscriminant = (): JsonObject => {
    if (type.type === "enum") return { enum: type.values };
    if (type.type === "list") return { list: serializeType(type.of) };
    if (type.type === "props") return { props: serializeFields(type.props) };
    return type.type === "ref" ? { ref: type.kind } : { type: name };
  };
  const optionEntries = Object.entries(rest).filter(
    ([key, value]) =>
      value !== undefined &&
      !["values", "of", "props", "kind"].includes(key) &&
      !(key === "optional" && value === false),
  );
  const discriminantEntry = serializeDiscriminant();
  if ("type" in discriminantEntry && optionEntries.every(([key]) => key === "optional")) {
    return type.optional ? `${name}?` : name;
  }
  return { ...discriminantEntry, ...(Object.fromEntries(optionEntries) as JsonObject) };
}

export function serializeFields(fields: Fields): JsonObject {
  return Object.fromEntries([...fields].map(([name, type]) => [name, serializeType(type)]));
}
