import * as z from "zod";
import {
  BUILT_IN_ACTIONS,
  isObject,
  OUTCOMES,
  formatValueForError,
  parseActTime,
  type JsonObject,
  type Definitions,
  type Problem,
} from "../kernel-sim";
import {
  descriptionSchema,
  toZodIssue,
  jsonSchema,
  createNamedMapSchema,
  parseWithSchema,
  NAME_PATTERNS,
  textSchema,
  type SourceLocator,
} from "../kernel-sim/grammar";
import { ProblemCollector } from "./problem-collector";
import { readYaml } from "./yaml/read-yaml";

const jsonObjectSchema = z.record(z.string(), jsonSchema);

/** `null`, like `[]`, asserts that the list is empty. */
const expectedListSchema = z.preprocess((rawValue) => rawValue ?? [], z.array(jsonObjectSchema));

const timeSchema = z.string().transform((rawValue, context) => {
  const actTime = parseActTime(rawValue);
  if (actTime !== undefined) return actTime;
  const message = `${formatValueForError(rawValue)} is not a valid time.`;
  context.addIssue(
    toZodIssue({ code: "bad-value", message, fix: "Write it as 2026-07-05T09:30:00Z." }),
  );
  return z.NEVER;
});

export const testSchema = z.strictObject({
  description: descriptionSchema,
  action: z.string(),
  input: jsonSchema.default({}),
  principal: z.string().optional(),
  time: timeSchema.optional(),
  seed: textSchema.optional(),
  objects: createNamedMapSchema(
    NAME_PATTERNS.kind,
    jsonSchema.pipe(
      z.custom<ObjectsById>(
        isObjectsById,
        "Write objects as { ID: { prop: value } }; null removes one.",
      ),
    ),
  )
    .optional()
    .describe("Overrides of the data files, by kind, then id, then prop."),
  calls: z
    .array(
      z.strictObject({
        op: z.string(),
        input: jsonObjectSchema
          .optional()
          .describe("If set, it is compared with the Call's input."),
        output: jsonSchema.optional(),
        error: z
          .strictObject({
            status: z.int().default(0),
            message: z.string().default(""),
            body: jsonSchema.optional(),
          })
          .optional(),
      }),
    )
    .optional()
    .describe("Call results, in order. Default: the mock results."),
  expect: z
    .strictObject({
      outcome: z.enum(OUTCOMES).optional(),
      value: jsonSchema.optional().describe("The expected return value, compared for equality."),
      edits: expectedListSchema.optional().describe("Every edited object."),
      calls: expectedListSchema.optional(),
      errors: expectedListSchema.optional(),
    })
    .describe("Only the keys that are set are compared."),
});

/** Ids are user-defined, so these objects are not copied: zod would drop `__proto__`. */
type ObjectsById = Readonly<Record<string, JsonObject | null>>;

function isObjectsById(value: unknown): boolean {
  return isObject(value) && Object.values(value).every((row) => row === null || isObject(row));
}

/** One file in `tests/`, as plain data. A key that the file omits is absent. */
export type WorkspaceTest = Readonly<z.output<typeof testSchema>> & {
  readonly name: string;
  readonly file: string;
};

export interface TestFile {
  readonly test?: WorkspaceTest;
  readonly locate: SourceLocator;
  readonly problems: readonly Problem[];
}

export function readTestFile(file: string, text: string): TestFile {
  const parsedYaml = readYaml(file, text);
  if (parsedYaml.data === undefined) return parsedYaml;
  const name = file.replace(/^tests\/|\.ya?ml$/g, "");
  const { value, problems } = parseWithSchema(testSchema, parsedYaml.data, parsedYaml.locate);
  return { test: value && { ...value, name, file }, locate: parsedYaml.locate, problems };
}

export function checkTest(
  { test, locate, problems }: TestFile,
  definitions: Definitions,
): readonly Problem[] {
  if (test === undefined) return problems;
  const collector = new ProblemCollector(locate);
  if (!Object.values<string>(BUILT_IN_ACTIONS).includes(test.action)) {
    collector.resolveName("action", test.action, definitions.actions, ["action"]);
  }
  if (test.principal !== undefined && test.principal !== "owner") {
    collector.resolveName("principal", test.principal, definitions.principals, ["principal"]);
  }
  for (const kind of test.objects?.keys() ?? []) {
    collector.resolveName("kind", kind, definitions.kinds, ["objects", kind], "key");
  }
  test.calls?.forEach(({ op }, callIndex) =>
    collector.resolveName("op", op, definitions.ops, ["calls", callIndex, "op"]),
  );
  return collector.problems;
}
