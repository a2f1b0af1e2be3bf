import * as z from "zod";
import type { JsonObject } from "../../kernel-sim";
import { recipeSchema } from "../../recipes";
import { manifestSchema } from "../manifest/grammar";
import { testSchema } from "../test-file";

function toJsonSchema(schema: z.ZodType, title: string): JsonObject {
  const jsonSchema = z.toJSONSchema(schema, {
    io: "input",
    target: "draft-7",
    unrepresentable: "any",
  });
  return { ...(jsonSchema as JsonObject), title };
}

/** JSON Schemas for editors, generated from the loader's zod schemas. */
export const JSON_SCHEMAS = {
  manifest: toJsonSchema(manifestSchema, "A Ringside workspace"),
  recipe: toJsonSchema(recipeSchema, "A Ringside recipe"),
  test: toJsonSchema(testSchema, "A Ringside test"),
};
