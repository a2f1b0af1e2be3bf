import * as z from "zod";
import {
  DEFAULT_LIMITS,
  Halt,
  isObject,
  MAX_NESTING,
  OUTCOMES,
  RECORD_FORMAT,
  isJson,
  type ActRecord,
  type Json,
  type JsonObject,
  type LimitName,
  type Row,
} from "../../kernel-sim";
import { checkPath } from "../../workspace";
import { createUnknownFormatError } from "../storage/guarded";
import type { PortableRecord } from "./portable-record";

// User values are validated without copying: a zod copy would lose a key named `__proto__`.
const jsonSchema = z.custom<Json>(
  (value) => isJson(value),
  `expected JSON at most ${MAX_NESTING} levels deep`,
);
const objectSchema = z.custom<JsonObject>(
  (value) => isObject(value) && isJson(value),
  "expected an object",
);
const rowSchema = z.custom<Row>(
  (value) => isObject(value) && typeof value.id === "string" && isJson(value),
  "expected an object with an id",
);
const countSchema = z.int().min(0);
const nameSchema = z.string().min(1).max(1000);

const failureSchema = z.object({
  status: countSchema,
  message: z.string(),
  body: jsonSchema.optional(),
});

const callSchema = z.object({
  op: nameSchema,
  input: objectSchema,
  output: jsonSchema.optional(),
  error: failureSchema.optional(),
  mode: z.enum(["mock", "live"]),
  settled: countSchema.optional(),
  status: z.literal("unknown").optional(),
  key: z.string().optional(),
  reused: z.string().optional(),
  started: z.number().optional(),
  duration: z.number().optional(),
  attempts: z.array(failureSchema.extend({ waited: z.number() })).optional(),
});

const editSchema = z
  .object({
    kind: nameSchema,
    id: z.string(),
    before: rowSchema.nullable(),
    after: rowSchema.nullable(),
  })
  .refine(({ before, after }) => (before ?? after) !== null, "expected a before or an after");

const problemSchema = z
  .object({
    file: z.string(),
    line: countSchema,
    column: countSchema,
    endLine: countSchema,
    endColumn: countSchema,
    step: z.string(),
    fix: z.string(),
    field: z.string(),
    capability: z.string(),
  })
  .partial()
  .extend({ code: z.string(), message: z.string() });

export const recordSchema = z.object({
  format: z.literal(RECORD_FORMAT),
  id: z.string().regex(/^[\w-]{1,100}$/, "expected letters, digits and dashes"),
  action: nameSchema,
  input: jsonSchema,
  principal: nameSchema,
  time: z.iso.datetime(),
  seed: z.string(),
  version: nameSchema,
  deployment: countSchema.optional(),
  caps: z.array(nameSchema).optional(),
  limits: z
    .partialRecord(z.enum(Object.keys(DEFAULT_LIMITS) as LimitName[]), z.number().min(0))
    .optional(),
  until: nameSchema.optional(),
  base: countSchema,
  outcome: z.enum(OUTCOMES),
  applied: z.boolean(),
  value: jsonSchema.default(null),
  calls: z.array(callSchema),
  edits: z.array(editSchema),
  logs: z
    .array(z.object({ level: z.enum(["log", "info", "warn", "error", "debug"]), text: z.string() }))
    .default([]),
  errors: z.array(problemSchema).optional(),
  warnings: z.array(problemSchema).optional(),
  snapshot: nameSchema.optional(),
  hypothetical: z.literal(true).optional(),
  redacted: z.object({ edits: countSchema }).optional(),
});

const pathSchema = z
  .string()
  .refine((text) => !checkPath(text), "expected a path in the workspace");

const recordFileSchema = recordSchema.extend({
  workspace: z
    .object({
      files: z.record(pathSchema, z.string()),
      objects: z.record(nameSchema, z.array(rowSchema)),
      seals: z.array(z.string()),
    })
    .optional(),
});

/**
 * Validates an external record.
 * @throws {Halt} `invalid`, naming the first invalid field.
 */
export function validateRecord(rawRecord: unknown): ActRecord | PortableRecord {
  return parseVersionedData("record", RECORD_FORMAT, recordFileSchema, rawRecord);
}

export function parseVersionedData<T>(
  formatName: string,
  expectedFormat: number,
  schema: z.ZodType<T>,
  rawValue: unknown,
): T {
  if (
    isObject(rawValue) &&
    typeof rawValue.format === "number" &&
    rawValue.format !== expectedFormat
  ) {
    throw createUnknownFormatError(formatName, rawValue.format);
  }
  const result = schema.safeParse(rawValue);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const field = issue?.path.map(String).join(".").slice(0, 200) || "the whole";
  throw new Halt("invalid", {
    code: "not-a-record",
    field,
    message: `Invalid Ringside ${formatName}. At ${issue?.path.length ? field : "the top level"}: ${issue?.message.slice(0, 200)}.`,
    fix: `Export the ${formatName} again from its source.`,
  });
}
