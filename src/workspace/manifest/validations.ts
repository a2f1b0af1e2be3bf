import type { FunctionDefinition, Validation } from "../../kernel-sim";
import {
  createExpressionSource,
  createTemplate,
  type SourceLocator,
  type YamlPath,
} from "../../kernel-sim/grammar";
import type { ProblemCollector } from "../problem-collector";
import type { RawValidation } from "./grammar";

export type FunctionSignatures = ReadonlyMap<
  string,
  Pick<FunctionDefinition, "input" | "output" | "pure">
>;

export function toValidations(
  rawValidations: readonly RawValidation[],
  ownerPath: YamlPath,
  locate: SourceLocator,
): Validation[] {
  return rawValidations.map((validation, index) => {
    const validationPath = [...ownerPath, "validate", index];
    if (validation.function !== undefined) {
      return { function: validation.function, location: locate([...validationPath, "function"]) };
    }
    return {
      require: createExpressionSource(
        validation.require ?? "",
        [...validationPath, "require"],
        locate,
      ),
      ...(validation.else !== undefined && {
        else: createTemplate(validation.else, [...validationPath, "else"], locate),
      }),
      ...(validation.field !== undefined && { field: validation.field }),
    };
  });
}

/** Resolves the Function of a validation or a derived prop, which must be pure. */
export function resolvePureFunction(
  name: string,
  functions: FunctionSignatures,
  path: YamlPath,
  collector: ProblemCollector,
): ReturnType<FunctionSignatures["get"]> {
  const functionSignature = collector.resolveName("function", name, functions, path);
  if (functionSignature?.pure === false) {
    const message = `${name} is not pure, so it cannot be used for a derived prop or a validation.`;
    collector.add({ code: "not-pure", message, fix: `Add pure: true to ${name}.` }, path);
  }
  return functionSignature;
}
