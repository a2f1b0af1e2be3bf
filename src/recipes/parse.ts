import * as z from "zod";
import {
  isList,
  isObject,
  getOwnProperty,
  suggestName,
  type Json,
  type JsonObject,
  type Problem,
  type ExpressionSource,
} from "../kernel-sim";
import {
  expressionSchema,
  fieldsSchema,
  parseWithSchema,
  createExpressionSource,
  createTemplate,
  type SourceLocator,
  type YamlPath,
} from "../kernel-sim/grammar";
import { buildFileSchema, buildStepSchemas } from "./grammar";
import { STEP_TYPES, findStepType, type Recipe, type RecipeStep } from "./recipe";

const MAX_RECIPE_STEPS = 2000;

// Blocks are parsed step by step, so that one incomplete step does not hide the others.
const FILE_SCHEMA = buildFileSchema(z.array(z.unknown()));
const STEP_SCHEMAS = buildStepSchemas(z.array(z.unknown()));

/**
 * Parses a recipe from its YAML `rawRecipe`. If there are problems, the valid parts are still
 * returned.
 */
export function parseRecipe(name: string, rawRecipe: unknown, locate: SourceLocator): Recipe {
  const problems: Problem[] = [...parseWithSchema(FILE_SCHEMA, rawRecipe ?? {}, locate).problems];
  const file = isObject(rawRecipe) ? rawRecipe : {};
  let stepCount = 0;

  const parseBlock = (block: Json | undefined, path: YamlPath): RecipeStep[] =>
    (isList(block) ? block : []).flatMap((rawStep, index) => {
      if (++stepCount <= MAX_RECIPE_STEPS) return parseStep(rawStep, [...path, index]) ?? [];
      if (stepCount === MAX_RECIPE_STEPS + 1)
        problems.push({ ...TOO_LONG_PROBLEM, ...locate([...path, index]) });
      return [];
    });

  const parseStep = (rawStep: Json, stepPath: YamlPath): RecipeStep | undefined => {
    const path = stepPath.join(".");
    const location = { ...locate(stepPath), step: path };
    const keys = isObject(rawStep) ? Object.keys(rawStep) : [];
    const type = findStepType(keys);
    if (type === undefined || !isObject(rawStep)) {
      problems.push({ ...createUnknownStepProblem(keys), ...location });
      return undefined;
    }
    problems.push(...findStepProblems(STEP_SCHEMAS[type], rawStep, stepPath, locate));
    const locateInStep: SourceLocator = (innerPath, nodePart) => ({
      ...locate(innerPath, nodePart),
      step: path,
    });
    const parseSource = (key: string): ExpressionSource =>
      createExpressionSource(
        toText(getOwnProperty(rawStep, key)),
        [...stepPath, key],
        locateInStep,
      );
    const parseTemplate = (key: string) =>
      createTemplate(getOwnProperty(rawStep, key) ?? {}, [...stepPath, key], locateInStep);
    const parseChildBlock = (key: string): RecipeStep[] =>
      parseBlock(getOwnProperty(rawStep, key), [...stepPath, key]);
    const parseIfPresent = <T>(key: string, parseField: (key: string) => T): T | undefined =>
      keys.includes(key) ? parseField(key) : undefined;

    const commonFields = { path, location, label: toText(rawStep.label) || undefined };
    switch (type) {
      case "let":
        return { ...commonFields, type, name: parseSource("let"), be: parseSource("be") };
      case "require": {
        const field = toText(rawStep.field) || undefined;
        return {
          ...commonFields,
          type,
          test: parseSource("require"),
          else: parseIfPresent("else", parseTemplate),
          field,
        };
      }
      case "if":
        return {
          ...commonFields,
          type,
          test: parseSource("if"),
          thenSteps: parseChildBlock("then"),
          elseSteps: parseChildBlock("else"),
        };
      case "for":
        return {
          ...commonFields,
          type,
          name: parseSource("for"),
          in: parseSource("in"),
          steps: parseChildBlock("steps"),
        };
      default: {
        const onError = type === "do" ? parseIfPresent("onError", parseChildBlock) : undefined;
        return {
          ...commonFields,
          type,
          target: parseSource(type),
          with: parseTemplate("with"),
          as: parseIfPresent("as", parseSource),
          onError,
        };
      }
    }
  };

  const input = parseWithSchema(fieldsSchema, file.input, locate).value ?? new Map();
  return {
    name,
    ...(typeof file.description === "string" && { description: file.description }),
    input,
    inputLocations: new Map([...input.keys()].map((key) => [key, locate(["input", key])])),
    steps: parseBlock(file.steps, ["steps"]),
    ...(file.return !== undefined && { return: createTemplate(file.return, ["return"], locate) }),
    problems,
  };
}

const TOO_LONG_PROBLEM = {
  code: "recipe-too-long",
  message: `A recipe has at most ${MAX_RECIPE_STEPS} steps.`,
  fix: "Move some steps into another Action, and invoke it with a `do` step.",
};

function toText(value: Json | undefined): string {
  return typeof value === "string" ? value : (expressionSchema.safeParse(value).data ?? "");
}

function createUnknownStepProblem([firstKey]: readonly string[]): Problem {
  return {
    code: "unknown-step",
    message: `A step needs one of these keys: ${STEP_TYPES.join(", ")}.`,
    fix:
      firstKey === undefined
        ? "For example: - do: Order.update"
        : suggestName(firstKey, STEP_TYPES),
  };
}

function findStepProblems(
  schema: z.ZodType,
  rawStep: JsonObject,
  stepPath: YamlPath,
  locate: SourceLocator,
): Problem[] {
  const locateField: SourceLocator = (path, nodePart) => {
    const field = path[stepPath.length];
    return {
      ...locate(path, nodePart),
      step: stepPath.join("."),
      ...(field !== undefined && { field }),
    };
  };
  return [...parseWithSchema(schema, rawStep, locateField, stepPath).problems];
}
