import * as z from "zod";
import { DEFAULT_LIMITS, LIMIT_UNITS, type LimitName } from "../../kernel-sim";
import {
  descriptionSchema as description,
  expressionSchema,
  fieldsSchema,
  toZodIssue,
  jsonSchema,
  LONG_FORM_SHAPE,
  createNamedMapSchema,
  namesSchema,
  NAME_PATTERNS,
  textSchema,
  toType,
  typeSchema,
} from "../../kernel-sim/grammar";

export const MANIFEST_FORMAT = 1;

/** A refinement that requires exactly one of `firstKey` and `secondKey`. */
function requireExactlyOneKey(
  firstKey: string,
  secondKey: string,
): (rawValue: object, context: z.RefinementCtx) => void {
  return (rawValue, context) => {
    if (firstKey in rawValue !== secondKey in rawValue) return;
    const problem =
      firstKey in rawValue
        ? {
            code: "bad-value",
            message: `Both ${firstKey} and ${secondKey} are set.`,
            fix: "Keep one.",
          }
        : {
            code: "missing-key",
            message: `Neither ${firstKey} nor ${secondKey} is set.`,
            fix: "Add one.",
          };
    context.addIssue(toZodIssue(problem, [], "key"));
  };
}

/** If all of its keys are optional, a declaration may be written as `name:` with no value. */
function createDeclarationSchema<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return z.preprocess((rawValue) => rawValue ?? {}, z.strictObject(shape));
}

function createListSchema<T>(itemSchema: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess((rawValue) => rawValue ?? [], z.array(itemSchema)).default([]);
}

/** A list. A single string or number is accepted as a list of one. */
function createOneOrManySchema<T>(itemSchema: z.ZodType<T>): z.ZodType<T[]> {
  const wrapInList = (rawValue: unknown): unknown =>
    typeof rawValue === "string" || typeof rawValue === "number" ? [rawValue] : rawValue;
  return z.preprocess(wrapInList, z.array(itemSchema));
}

const validationSchema = z
  .strictObject({
    description,
    require: expressionSchema.optional().describe("An expression that must be true."),
    else: z.string().optional().describe("The refusal message. Start with = for an expression."),
    field: z.string().optional().describe("The input or prop that a form should mark as invalid."),
    function: z.string().optional().describe("A pure Function that fails by calling refuse()."),
  })
  .superRefine(requireExactlyOneKey("require", "function"));

const derivedPropSchema = z
  .strictObject({
    ...LONG_FORM_SHAPE,
    type: z.union([z.string(), typeSchema]).optional().describe("The type of its value."),
    expr: expressionSchema.optional().describe("An expression over self."),
    function: z
      .string()
      .optional()
      .describe("A pure Function whose only input is a ref to this kind."),
  })
  .superRefine(requireExactlyOneKey("expr", "function"))
  .transform(({ expr, function: name = "", type, ...rest }, context) => {
    const { description } = rest;
    if (expr === undefined) return { function: name, description };
    if (typeof type !== "object")
      return { expr, description, type: toType({ type, ...rest }, context) };
    const { optional = type.optional, description: _, ...extraOptions } = rest;
    for (const key of Object.keys(extraOptions)) {
      const problem = {
        code: "bad-type",
        message: `${key} cannot be set next to a type that is a mapping.`,
      };
      context.addIssue(toZodIssue({ ...problem, fix: "Move it inside type." }, [key], "key"));
    }
    return { expr, description, type: { ...type, optional } };
  });

/** Normalizes a kind's `dataPath` to a path relative to the workspace root. */
export const normalizeDataPath = (dataPath: string): string => dataPath.replace(/^\.\//, "");

const kindSchema = createDeclarationSchema({
  description,
  from: z
    .string()
    .transform(normalizeDataPath)
    .optional()
    .describe("A CSV, TSV or JSON file. Without it, the kind starts empty."),
  key: namesSchema
    .default(["id"])
    .describe('The id column, or several columns whose values are joined with "/".'),
  dateOrder: z
    .enum(["dmy", "mdy"])
    .optional()
    .describe("The order of day and month in dates like 01/02/2026."),
  decimalMark: z.enum([".", ","]).optional().describe("The decimal mark in numbers like 1,234."),
  props: createNamedMapSchema(NAME_PATTERNS.prop, typeSchema).prefault({}),
  derived: createNamedMapSchema(NAME_PATTERNS.prop, derivedPropSchema).prefault({}),
  unique: createOneOrManySchema(namesSchema)
    .default([])
    .describe("Props, or lists of props, whose values must be unique."),
  validate: createListSchema(validationSchema).describe(
    "Invariants on self, checked at the end of each Act.",
  ),
  was: namesSchema
    .default([])
    .describe("Previous names, so that the edits of applied Acts still apply."),
  dropped: createOneOrManySchema(z.string())
    .default([])
    .describe("Removed props that applied Acts have set."),
});

const functionSchema = createDeclarationSchema({
  description,
  input: fieldsSchema.prefault({}),
  output: typeSchema.optional(),
  caps: createListSchema(z.string()).describe(
    "Its capabilities, such as Order.read, Order.*, carrier.book.",
  ),
  pure: z.boolean().default(false).describe("Read-only: no writes, Calls, clock or randomness."),
});

const actionSchema = z
  .strictObject({
    description,
    function: z.string().optional(),
    recipe: z.string().optional(),
    validate: createListSchema(validationSchema).describe(
      "Validations that run before the body. Every failure is reported.",
    ),
    versioned: z
      .boolean()
      .default(false)
      .describe("Creates a snapshot of the position before each of its Acts."),
  })
  .superRefine(requireExactlyOneKey("function", "recipe"));

const opSchema = createDeclarationSchema({
  description,
  effect: z.enum(["read", "write"]).default("write"),
  input: fieldsSchema.prefault({}),
  output: typeSchema.optional(),
  http: z
    .strictObject({
      method: z.enum(["GET", "POST", "PUT", "PATCH", "DELETE"]),
      url: z.string().describe("{name} is replaced by that input, percent-encoded."),
      headers: createNamedMapSchema(NAME_PATTERNS.any, z.string()).prefault({}),
      query: z.array(z.string()).optional().describe("Inputs that go in the query, not the body."),
      body: z.string().optional().describe("The input that is sent as the entire request body."),
      responseHeaders: createNamedMapSchema(NAME_PATTERNS.any, z.string())
        .optional()
        .describe("Maps output props to the response headers that supply them."),
      responseBody: z
        .string()
        .optional()
        .describe("The output prop that receives the entire response body."),
    })
    .optional(),
  mock: jsonSchema
    .optional()
    .describe("The mock result. A string that starts with = is an expression."),
  mockError: jsonSchema
    .transform((rawValue) => (typeof rawValue === "number" ? { status: rawValue } : rawValue))
    .optional()
    .describe("The mock error: a status, or { status, message, body, when }."),
  idempotencyKey: z.string().optional().describe("Text with {input} placeholders."),
  retry: z
    .strictObject({
      on: createOneOrManySchema(z.int().min(0).max(599))
        .default([429, 503])
        .describe("The HTTP statuses to retry. 0 means no response."),
      times: z.int().min(0).max(100).default(3),
      delay: z.number().min(0).default(1).describe("The delay in seconds."),
    })
    .optional(),
  concurrency: z.int().min(1).optional().describe("The maximum number of concurrent Calls."),
});

const driverSchema = createDeclarationSchema({
  description,
  oauth: z
    .strictObject({
      tokenUrl: z.string(),
      clientId: z.string(),
      clientSecret: z.string().describe("Write {secret.NAME}."),
      scope: z.string().optional(),
    })
    .optional()
    .describe("OAuth 2 client credentials."),
  ops: createNamedMapSchema(NAME_PATTERNS.driver, opSchema).prefault({}),
});

const grantSchema = z.union([
  z.string(),
  z.strictObject({
    description,
    allow: z.string().describe("A capability or a pattern."),
    where: expressionSchema
      .optional()
      .describe("An expression over self (or before and after) and principal."),
    props: z.array(z.string()).optional().describe("The only props that it may read or update."),
    else: z.string().optional().describe("The denial message."),
  }),
]);

const roleSchema = createDeclarationSchema({
  description,
  exports: createListSchema(z.string()).describe(
    "The Actions and capabilities that this role can refer to.",
  ),
  grants: createListSchema(grantSchema).describe("The capabilities granted to this role's Acts."),
  mocks: createNamedMapSchema(NAME_PATTERNS.any, jsonSchema)
    .prefault({})
    .describe("Mock results for this role, by op."),
});

const principalSchema = z.strictObject({
  description,
  role: z.string(),
  attrs: createNamedMapSchema(NAME_PATTERNS.any, jsonSchema).prefault({}),
});

const limitsSchema = createDeclarationSchema(
  Object.fromEntries(
    (Object.keys(DEFAULT_LIMITS) as LimitName[]).map((name) => [
      name,
      z.number().positive().optional().describe(`The maximum number of ${LIMIT_UNITS[name]}.`),
    ]),
  ),
);

export const manifestSchema = z.strictObject({
  format: z.literal(MANIFEST_FORMAT),
  name: textSchema.default("Workspace"),
  description,
  kinds: createNamedMapSchema(NAME_PATTERNS.kind, kindSchema).prefault({}),
  functions: createNamedMapSchema(NAME_PATTERNS.kebab, functionSchema).prefault({}),
  actions: createNamedMapSchema(NAME_PATTERNS.kebab, actionSchema).prefault({}),
  drivers: createNamedMapSchema(NAME_PATTERNS.driver, driverSchema).prefault({}),
  roles: createNamedMapSchema(NAME_PATTERNS.person, roleSchema).prefault({}),
  principals: createNamedMapSchema(NAME_PATTERNS.person, principalSchema).prefault({}),
  limits: limitsSchema.prefault({}),
  dropped: createOneOrManySchema(z.string())
    .default([])
    .describe("Removed kinds that applied Acts have written."),
});

export type RawManifest = z.output<typeof manifestSchema>;
export type RawKind = z.output<typeof kindSchema>;
export type RawAction = z.output<typeof actionSchema>;
export type RawOp = z.output<typeof opSchema>;
export type RawValidation = z.output<typeof validationSchema>;

/** The order of top-level keys, used when a new section is inserted. */
export const MANIFEST_KEYS = Object.keys(manifestSchema.shape);
