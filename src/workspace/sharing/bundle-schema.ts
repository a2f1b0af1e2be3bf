import * as z from "zod";
import { Halt, isObject, MAX_NESTING, type JsonObject } from "../../kernel-sim";
import type { InitialView, StandaloneRecord } from "./bundle";

const nonNegativeIntSchema = z.int().min(0);

function isWithinMaxDepth(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return true;
  return (
    depth < MAX_NESTING + 16 &&
    Object.values(value).every((child) => isWithinMaxDepth(child, depth + 1))
  );
}

// These are validated without copying, because a copy by zod would lose a key named `__proto__`.
const objectSchema = z.custom<JsonObject>((value) => isObject(value) && isWithinMaxDepth(value));
const bundledRecordSchema = z.custom<{ id: string }>(
  (value) => isObject(value) && typeof value.id === "string" && isWithinMaxDepth(value),
);

const objectListSchema: z.ZodType<readonly object[]> = z.array(objectSchema);

/** The fields that a journal has in both a link and a zip. */
export const bundledJournalSchema = z.object({
  format: z.int(),
  applied: z.array(bundledRecordSchema).readonly(),
  attempts: z.array(bundledRecordSchema).readonly(),
  deployments: objectListSchema.optional(),
  exportedFiles: objectListSchema.optional(),
});

const hasOnlyValues = (value: unknown, isValidValue: (value: unknown) => boolean): boolean =>
  isObject(value) && Object.values(value).every(isValidValue);

export const standaloneSchema = z.custom<StandaloneRecord>(
  (value) =>
    isObject(value) &&
    isObject(value.workspace) &&
    hasOnlyValues(value.workspace.files, (text) => typeof text === "string") &&
    hasOnlyValues(value.workspace.objects, Array.isArray) &&
    isWithinMaxDepth(value),
);

/** An `InitialView` without a standalone record, which each format stores in its own way. */
export const initialViewSchema: z.ZodType<InitialView> = z
  .object({
    file: z.string(),
    action: z.string(),
    input: objectSchema,
    principal: z.string(),
    act: z.string().regex(/^[\w-]{1,100}$/),
    selection: z.object({
      event: z.int().min(-1),
      step: nonNegativeIntSchema.optional(),
      place: z
        .object({
          file: z.string(),
          step: z.string(),
          line: nonNegativeIntSchema,
          column: nonNegativeIntSchema,
        })
        .extend({ endLine: nonNegativeIntSchema, endColumn: nonNegativeIntSchema })
        .partial()
        .optional(),
    }),
  })
  .partial();

/** `field` is the JSON path of the invalid part. */
export function createDamagedBundleError(sourceName: string, reason: string, field?: string): Halt {
  return new Halt("invalid", {
    field,
    code: "damaged-parcel",
    message: `This ${sourceName} is damaged: ${reason}.`,
    fix: "Ask the sender for a new copy.",
  });
}

export function createBundleTooLargeError(sourceName: string, maxBytes: number, fix: string): Halt {
  const message = `This ${sourceName} unpacks to more than ${maxBytes / 2 ** 20} MiB.`;
  return new Halt("invalid", { code: "parcel-too-large", message, fix });
}

export function parseBundleJson<T>(sourceName: string, schema: z.ZodType<T>, text: string): T {
  let parsedJson: unknown;
  try {
    parsedJson = JSON.parse(text);
  } catch {
    throw createDamagedBundleError(sourceName, "it is not valid JSON");
  }
  const { data: value, error } = schema.safeParse(parsedJson);
  if (error === undefined) return value;
  const field = error.issues[0]?.path.join(".").slice(0, 80) || undefined;
  throw createDamagedBundleError(sourceName, `${field ?? "it"} has an invalid structure`, field);
}
