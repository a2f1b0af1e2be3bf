import * as z from "zod";
import { isList, isObject, formatValueForError, type Json } from "../json";

/** The syntax of one category of names. */
export interface NamePattern {
  readonly pattern: RegExp;
  /** Completes the sentence "Write it …". */
  readonly hint: string;
}

export const NAME_PATTERNS = {
  kind: { pattern: /^[A-Z][A-Za-z0-9]*$/, hint: "in PascalCase, like OrderLine" },
  prop: { pattern: /^[a-z][A-Za-z0-9_]*$/, hint: "in camelCase, like unitPrice" },
  /** Functions, recipes and Actions. */
  kebab: { pattern: /^[a-z][a-z0-9]*(-[a-z0-9]+)*$/, hint: "in kebab-case, like ship-order" },
  /** Drivers and their ops, which code references as `sys.carrier.book`. */
  driver: { pattern: /^[a-z][A-Za-z0-9_-]*$/, hint: "as a word that starts in lower case" },
  /** Roles and principals. */
  person: { pattern: /^[\p{L}\p{N}][\p{L}\p{N}_.@-]*$/u, hint: "with letters, digits and _ . @ -" },
  /** Inputs and nested props, which must be able to match a third-party API. */
  any: {
    pattern: /^(?!__proto__$).+$/,
    hint: "as any text but __proto__, which JavaScript reserves",
  },
} as const satisfies Record<string, NamePattern>;

/** Returns the argument for `ctx.addIssue` that `parseWithSchema` converts back to `problem`. */
export function toZodIssue(
  problem: { readonly code: string; readonly message: string; readonly fix?: string },
  path: readonly (string | number)[] = [],
  nodePart: "value" | "key" = "value",
): { code: "custom"; message: string; path: PropertyKey[]; params: Record<string, unknown> } {
  return {
    code: "custom",
    message: problem.message,
    path: [...path],
    params: { problem, part: nodePart },
  };
}

function createBadNameProblem(
  name: string,
  { hint }: NamePattern,
): Parameters<typeof toZodIssue>[0] {
  return {
    code: "bad-name",
    message: `"${name}" is not a valid name.`,
    fix: `Write it ${hint}.`,
  };
}

export function createNameSchema(namePattern: NamePattern): z.ZodType<string, string> {
  return z.string().superRefine((name, context) => {
    if (!namePattern.pattern.test(name))
      context.addIssue(toZodIssue(createBadNameProblem(name, namePattern)));
  });
}

/**
 * Returns a schema that parses a mapping into a Map, in source order. An empty `key:` gives an
 * empty Map.
 */
export function createNamedMapSchema<T>(
  namePattern: NamePattern,
  valueSchema: z.ZodType<T>,
): z.ZodType<Map<string, T>> {
  // Names are checked first, because zod's records silently skip `__proto__`.
  const checkNames = (rawValue: unknown, context: z.RefinementCtx): unknown => {
    for (const name of isObject(rawValue) ? Object.keys(rawValue) : []) {
      if (namePattern.pattern.test(name)) continue;
      context.addIssue(toZodIssue(createBadNameProblem(name, namePattern), [name], "key"));
    }
    return rawValue ?? {};
  };
  return z
    .preprocess(checkNames, z.record(z.string(), valueSchema))
    .transform((record) => new Map(Object.entries(record)));
}

/** Accepts any value unchanged. The YAML reader produces only JSON. */
export const jsonSchema = z.unknown() as z.ZodType<Json>;

const scalarSchema = z.union([z.string(), z.number(), z.boolean()]);

/** Also accepts an unquoted `true` or `3`, and converts it to a string. */
export const textSchema: z.ZodType<string> = scalarSchema.transform(String);

/**
 * The source text of an expression. An unquoted list of numbers such as `[1, 2]` is accepted; other
 * lists are not, because YAML does not distinguish `[a]` from `['a']`.
 */
export const expressionSchema: z.ZodType<string> = z.preprocess((rawValue, context) => {
  if (typeof rawValue !== "object") return rawValue;
  if (isList(rawValue) && rawValue.every((item) => typeof item === "number"))
    return `[${rawValue.join(", ")}]`;
  const message = `YAML parses this expression as ${formatValueForError(rawValue as Json, 40)}, not as a string.`;
  const fix = "Put the whole expression in double quotes.";
  context.addIssue(toZodIssue({ code: "bad-value", message, fix }));
  return z.NEVER;
}, textSchema);

export const descriptionSchema = z
  .string()
  .optional()
  .describe("Shown in hover help, forms and :commands.");

/** One name, or a list of them. */
export const namesSchema: z.ZodType<string[]> = z
  .union([z.string(), z.array(z.string()).min(1)])
  .transform((names) => [names].flat());
