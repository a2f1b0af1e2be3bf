import * as z from "zod";
import {
  descriptionSchema,
  expressionSchema,
  fieldsSchema,
  jsonSchema,
} from "../kernel-sim/grammar";

const labelSchema = z.string().optional().describe("The step's display name.");
const boundNameSchema = z.string().describe("The name for later steps to use.");
const invocationShape = {
  with: jsonSchema.optional().describe("Its input. A string that starts with = is an expression."),
  as: boundNameSchema.optional(),
};

/** Builds the schema of each step type from `blockSchema`, the schema of a block of steps. */
export function buildStepSchemas(blockSchema: z.ZodType) {
  const stepsSchema = blockSchema.nullish();
  return {
    let: z.strictObject({
      let: boundNameSchema,
      be: expressionSchema.describe("The expression whose value is bound."),
      label: labelSchema,
    }),
    require: z.strictObject({
      require: expressionSchema.describe("The condition. If it is false, the Act is refused."),
      else: z
        .string()
        .optional()
        .describe("The message if the Act is refused. A leading = makes it an expression."),
      field: z.string().optional().describe("The input that a form marks as invalid."),
      label: labelSchema,
    }),
    if: z.strictObject({
      if: expressionSchema.describe("The condition that selects then or else."),
      // oxlint-disable-next-line unicorn/no-thenable -- the recipe's own key; never awaited
      then: stepsSchema.describe("The steps to run if the condition is true."),
      else: stepsSchema.describe("The steps to run if the condition is false."),
      label: labelSchema,
    }),
    for: z.strictObject({
      for: z.string().describe("The name of the loop variable."),
      in: expressionSchema.describe("The list, which is evaluated once when the loop starts."),
      steps: stepsSchema.describe("The steps to run for each item."),
      label: labelSchema,
    }),
    do: z.strictObject({
      do: z.string().describe("A privileged Action, such as Order.update, or another Action."),
      ...invocationShape,
      onError: stepsSchema.describe("The steps to run if the Call fails, with error in scope."),
      label: labelSchema,
    }),
    run: z.strictObject({
      run: z.string().describe("A Function."),
      ...invocationShape,
      label: labelSchema,
    }),
  };
}

/** Builds the schema of a recipe file from `blockSchema`, the schema of a block of steps. */
export function buildFileSchema(blockSchema: z.ZodType) {
  return z.strictObject({
    format: z.literal(1).optional().describe("The version of this file's format."),
    description: descriptionSchema,
    input: fieldsSchema.optional().describe("The recipe's inputs, by name."),
    steps: blockSchema.nullish().describe("The steps to run, in order."),
    return: jsonSchema
      .optional()
      .describe("The return value. A string that starts with = is an expression."),
  });
}

const recursiveBlockSchema: z.ZodType = z
  .lazy(() => z.array(z.union(Object.values(buildStepSchemas(recursiveBlockSchema)))))
  .meta({ id: "steps" });

/** The complete recursive schema, for generating a JSON Schema. */
export const recipeSchema: z.ZodType = buildFileSchema(recursiveBlockSchema);
