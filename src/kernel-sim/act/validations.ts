import type { Expression, ExpressionValue } from "../expression";
import type { Json, JsonObject } from "../json";
import { evaluateMessageTemplate } from "../objects/grant-conditions";
import type { ObjectValidator } from "../objects/invariants";
import { evaluateRule } from "../objects/evaluation-context";
import { Halt, type Problem } from "../problem";
import type {
  Action,
  FunctionDefinition,
  ExpressionSource,
  Template,
  Validation,
} from "../schema/definitions";
import type { InvocationObserver } from "./pure-invocation";
import type { ProgramEvaluationContext } from "./program-evaluation-context";

/** The Action input or the object that a validation checks. */
interface ValidationSubject {
  readonly bindings: Record<string, ExpressionValue>;
  compileRule(source: ExpressionSource | Template): Expression;
  buildInput(functionDefinition: FunctionDefinition): Json;
  /** The start of the message for a `require` without `else`. */
  readonly name: string;
}

/**
 * Runs all validations of `action`.
 * @throws {Halt} `refused`, with every failure.
 */
export function runActionValidations(
  context: ProgramEvaluationContext,
  action: Action,
  input: JsonObject,
  observer: InvocationObserver,
): void {
  const validationSubject: ValidationSubject = {
    name: action.name,
    bindings: { input },
    compileRule: (source) => context.rules.compileValidation(action, source),
    buildInput: (functionDefinition) => buildFunctionInput(context, functionDefinition, input),
  };
  const failures = action.validate.flatMap((validation) =>
    runValidation(context, validation, validationSubject, observer),
  );
  if (failures.length > 0) throw new Halt("refused", failures);
}

/**
 * Selects the entries of an Action's `input` that `functionDefinition` declares, and validates
 * them.
 */
export function buildFunctionInput(
  context: ProgramEvaluationContext,
  functionDefinition: FunctionDefinition,
  input: JsonObject,
): Json {
  const declaredInput = Object.fromEntries(
    Object.entries(input).filter(([name]) => functionDefinition.input.has(name)),
  );
  const options = {
    subject: `The input of ${functionDefinition.name}`,
    outcome: "invalid",
  } as const;
  return context.validateValue(
    { type: "props", props: functionDefinition.input },
    declaredInput,
    options,
  );
}

export function createObjectValidator(
  context: ProgramEvaluationContext,
  observer?: InvocationObserver,
): ObjectValidator {
  return (kind, validation, self) => {
    const validationSubject: ValidationSubject = {
      name: `${kind.name} ${self.id}`,
      bindings: { self },
      compileRule: (source) => context.rules.compileInvariant(kind, source),
      buildInput: (functionDefinition) =>
        Object.fromEntries(
          [...functionDefinition.input.keys()].slice(0, 1).map((name) => [name, self.id]),
        ),
    };
    return runValidation(context, validation, validationSubject, observer);
  };
}

function runValidation(
  context: ProgramEvaluationContext,
  validation: Validation,
  validationSubject: ValidationSubject,
  observer?: InvocationObserver,
): readonly Problem[] {
  const failures =
    "require" in validation
      ? checkRequirement(context, validation, validationSubject)
      : runValidationFunction(
          context,
          context.getFunction(validation.function),
          validationSubject,
          observer,
        );
  const [text, location] =
    "require" in validation
      ? [validation.require.text, validation.require.location]
      : [validation.function, validation.location];
  observer?.timeline?.push({
    type: "validation",
    text,
    place: location,
    failure: failures[0]?.message,
  });
  return failures;
}

function checkRequirement(
  context: ProgramEvaluationContext,
  validation: Extract<Validation, { require: ExpressionSource }>,
  validationSubject: ValidationSubject,
): Problem[] {
  const { require: condition, else: messageTemplate, field } = validation;
  if (
    evaluateRule(context, validationSubject.compileRule(condition), validationSubject.bindings) ===
    true
  )
    return [];
  const message = messageTemplate
    ? evaluateMessageTemplate(
        context,
        validationSubject.compileRule(messageTemplate),
        validationSubject.bindings,
      )
    : `${validationSubject.name} requires ${condition.text}`;
  return [{ code: "validation-failed", message, ...(field && { field }), ...condition.location }];
}

function runValidationFunction(
  context: ProgramEvaluationContext,
  functionDefinition: FunctionDefinition,
  validationSubject: ValidationSubject,
  observer?: InvocationObserver,
): readonly Problem[] {
  try {
    context.runRule(functionDefinition, validationSubject.buildInput(functionDefinition), observer);
    return [];
  } catch (error) {
    if (error instanceof Halt && error.outcome === "refused") return error.problems;
    throw error;
  }
}
