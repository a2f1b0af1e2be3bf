import {
  formatExcerpt,
  isObject,
  STRING_TYPE,
  type Action,
  type CheckedExpression,
  type Definitions,
  type Json,
  type Problem,
  type Term,
  type Type,
} from "../../kernel-sim";
import { type CheckedRecipe, type CheckedStep, type StepTemplate } from "../check/checker";
import { walkSteps } from "../recipe";
import { ExpressionEmitter } from "./expressions";
import { FunctionFile } from "./function-file";
import { emitSysCall } from "./objects";
import {
  formatMemberAccess,
  formatBlock,
  emitCallExpression,
  emitCast,
  createTsExpression,
  formatComment,
  emitLiteral,
  emitObjectLiteral,
  formatOperand,
  type TsExpression,
} from "./syntax";
import { emitNegation } from "./negation";
import { emitNormalizedOutput, emitTemplateValue } from "./values";
import { MutationAnalysis } from "./mutation-analysis";
import { UnconvertibleError } from "./emit-context";

type Files = ReadonlyMap<string, string>;
type InvocationStep = Extract<CheckedStep, { type: "do" | "run" }>;

const MANUAL_CONVERSION_FIX =
  "Rewrite or remove it, convert the recipe, then add it to the Function manually.";

/** Emits a checked recipe's steps as TypeScript statements. */
export class StepEmitter {
  readonly file: FunctionFile;
  readonly problems: Problem[] = [];
  isAsync = false;
  readonly #recipe: CheckedRecipe;
  readonly #definitions: Definitions;
  readonly #files: Files;
  /** The identifiers in the recipe's expressions, which include every name that is used. */
  readonly #usedIdentifiers: ReadonlySet<string>;
  readonly #emitter: ExpressionEmitter;
  #currentStep: Pick<CheckedStep, "location"> = { location: {} };

  constructor(recipe: CheckedRecipe, definitions: Definitions, files: Files) {
    const boundNames = [...recipe.scopes.values()].flatMap(({ names }) => [...names.keys()]);
    const identifiers = recipe.expressions.flatMap(
      ({ text }) => text.match(/(?<![.\w])\w+/g) ?? [],
    );
    this.file = new FunctionFile([...boundNames, ...identifiers]);
    this.#usedIdentifiers = new Set(identifiers);
    this.#recipe = recipe;
    this.#files = files;
    this.#definitions = definitions;
    this.#emitter = new ExpressionEmitter(
      this.file,
      definitions.kinds,
      new MutationAnalysis(recipe),
    );
  }

  emitBody(): string[] {
    const { steps, return: returnTemplate, output } = this.#recipe;
    const statements = this.#emitBlock(steps);
    if (returnTemplate === undefined || output === undefined) return statements;
    this.#currentStep = { location: { ...returnTemplate.location, step: "return" } };
    return [...statements, `return ${this.#emitTemplate(returnTemplate, output).text};`];
  }

  #emitBlock(steps: readonly CheckedStep[]): string[] {
    return steps.map((step) => {
      this.#currentStep = step;
      const statement = this.#emitStatement(step);
      return step.label ? `${formatComment(step.label)}\n${statement}` : statement;
    });
  }

  #emitStatement(step: CheckedStep): string {
    const emitter = this.#emitter;
    const emitTest = (expression: CheckedExpression): TsExpression =>
      this.#emitExpression(expression, (term) => emitter.emitRequired(term, "boolean"));
    switch (step.type) {
      case "let": {
        const { term } = step.be;
        const value = this.#emitExpression(step.be, () => emitter.emitTerm(term));
        this.#setFreshness(step.name.text, emitter.isFresh(term));
        emitter.narrowing.bindName(step.name.text, [term, value]);
        return `const ${this.file.getVariableName(step.name.text)} = ${(isEmptyList(term) ? emitCast(value, "never[]") : value).text};`;
      }
      case "require": {
        const message = step.else
          ? this.#emitTemplate(step.else, STRING_TYPE)
          : emitLiteral(`This must hold: ${step.test.text}`);
        const options =
          step.field === undefined ? [] : [emitObjectLiteral([["field", emitLiteral(step.field)]])];
        const refuseCall = `${emitCallExpression(this.file.importSdkName("refuse"), message, ...options).text};`;
        const ifClause = `if (${this.#emitExpression(step.test, (term) => emitNegation(emitter, term)).text})`;
        return `${ifClause} ${ifClause.length + refuseCall.length < 92 ? refuseCall : formatBlock([refuseCall])}`;
      }
      case "if": {
        const ifClause = `if (${emitTest(step.test).text}) ${formatBlock(this.#emitBlock(step.thenSteps))}`;
        return step.elseSteps.length === 0
          ? ifClause
          : `${ifClause} else ${formatBlock(this.#emitBlock(step.elseSteps))}`;
      }
      case "for": {
        const items = this.#emitExpression(step.in, (term) => emitter.emitRequired(term, "list"));
        // Each iteration runs after the writes of the previous iterations.
        const hasWrites = [...walkSteps(step.steps)].some((innerStep) =>
          this.#canModifyObjects(innerStep),
        );
        if (hasWrites) emitter.freshNames.clear();
        this.#setFreshness(step.name.text, !hasWrites && emitter.isFresh(step.in.term));
        emitter.narrowing.bindName(step.name.text, undefined);
        return `for (const ${this.file.getVariableName(step.name.text)} of ${items.text}) ${formatBlock(this.#emitBlock(step.steps))}`;
      }
      default:
        return this.#emitInvocation(step);
    }
  }

  #emitInvocation(step: InvocationStep): string {
    const value = this.#emitTargetCall(step);
    if (this.#canModifyObjects(step)) this.#emitter.freshNames.clear();
    const resultName =
      step.as && this.#usedIdentifiers.has(step.as.text) ? step.as.text : undefined;
    const name = resultName && this.file.getVariableName(resultName);
    const catchClause = step.onError && this.#emitCatch(step.onError);
    if (resultName) this.#emitter.narrowing.bindName(resultName, "declared");
    if (catchClause === undefined)
      return name ? `const ${name} = ${value.text};` : `${value.text};`;
    const tryBlock = formatBlock([name ? `${name} = ${value.text};` : `${value.text};`]);
    const op = step.target.text.split(".").reduce(formatMemberAccess, "sys");
    const declaration = name
      ? `let ${name} = null as Awaited<ReturnType<typeof ${op}>> | null;\n`
      : "";
    return `${declaration}try ${tryBlock} ${catchClause}`;
  }

  #emitCatch(steps: readonly CheckedStep[]): string {
    // A `CallError` has the props of `error`, but is not plain data that can be stored or returned.
    const isErrorUsedAsValue = this.#recipe.expressions.some(({ text }) =>
      /\berror\b(?!\.)/.test(text),
    );
    const errorName = isErrorUsedAsValue ? this.file.allocateName("caught") : "error";
    const props = ["op", "status", "message", "body"].map(
      (prop) => [prop, createTsExpression(`${errorName}.${prop}`)] as const,
    );
    const prologue = [
      `if (!(${errorName} instanceof ${this.file.importSdkName("CallError")})) throw ${errorName};`,
      ...(isErrorUsedAsValue ? [`const error = ${emitObjectLiteral(props).text};`] : []),
    ];
    this.#emitter.narrowing.bindName("error", "declared");
    const body = this.#emitBlock(steps);
    this.#emitter.narrowing.bindName("error", undefined);
    return `catch (${errorName}) ${formatBlock([...prologue, ...body])}`;
  }

  #emitTargetCall(step: InvocationStep): TsExpression {
    const signature = this.#recipe.signatures.get(step.path)!;
    const target = step.target.text;
    const type: Type = { type: "props", props: signature.input };
    switch (signature.category) {
      case "create":
        return emitSysCall(this, signature.kind, "create", this.#emitTemplate(step.with, type));
      case "update":
      case "delete": {
        const { value: rawInput } = step.with;
        if (!isObject(rawInput))
          return this.#reportUnconvertible(
            "`with` is a single expression, so `id` cannot be separated from the changes",
          );
        const { id = null, ...changes } = rawInput;
        const emitPart = (value: Json, expectedType: Type, prefix?: string): TsExpression =>
          this.#emitTemplate({ ...step.with, value }, expectedType, { prefix });
        const patchArguments = signature.category === "update" ? [emitPart(changes, type)] : [];
        return emitSysCall(
          this,
          signature.kind,
          signature.category,
          emitPart(id, STRING_TYPE, "id"),
          ...patchArguments,
        );
      }
      case "call": {
        const [driver = "", op = ""] = target.split(".");
        return this.#emitAwait(emitSysCall(this, driver, op, this.#emitTemplate(step.with, type)));
      }
      case "function":
        return this.#emitFunctionCall(target, step.with);
      case "action": {
        const action = this.#definitions.actions.get(target)!;
        const skippedBehavior = describeSkippedBehavior(action);
        if (skippedBehavior === undefined && "function" in action.body)
          return this.#emitFunctionCall(action.body.function, step.with);
        if (skippedBehavior)
          return this.#reportUnconvertible(
            `${target} ${skippedBehavior}, which a Function would skip`,
          );
        return this.#reportUnconvertible(`${target} runs a recipe`, {
          fix: "Convert that recipe first.",
        });
      }
    }
  }

  #emitFunctionCall(name: string, input: StepTemplate): TsExpression {
    const functionDefinition = this.#definitions.functions.get(name)!;
    const importedName = createTsExpression(this.file.importFunction(name));
    const type = `Fn<"${name}">`;
    const callee = this.#files.get(functionDefinition.file)?.includes(type)
      ? importedName
      : emitCast(importedName, type);
    const argument = this.#emitTemplate(
      input,
      { type: "props", props: functionDefinition.input },
      { fillDefaults: true },
    );
    const value = emitCallExpression(formatOperand(callee), argument, createTsExpression("caps"));
    return emitNormalizedOutput(
      this.#emitter,
      functionDefinition.pure ? value : this.#emitAwait(value),
      functionDefinition.output,
    );
  }

  #emitAwait(value: TsExpression): TsExpression {
    this.isAsync = true;
    return createTsExpression(`await ${value.text}`, "!");
  }

  #canModifyObjects(step: CheckedStep): boolean {
    return (
      this.#recipe.signatures
        .get(step.path)
        ?.caps.some((name) => /\.(update|delete)$/.test(name)) === true
    );
  }

  #setFreshness(name: string, isFresh: boolean): void {
    if (isFresh) this.#emitter.freshNames.add(name);
    else this.#emitter.freshNames.delete(name);
  }

  #emitTemplate(
    template: StepTemplate,
    type: Type,
    { prefix, fillDefaults = false }: { prefix?: string | undefined; fillDefaults?: boolean } = {},
  ): TsExpression {
    const emitExpressionAtPath = (
      path: string,
      emitTerm: (term: Term) => TsExpression,
    ): TsExpression => this.#emitExpression(template.expressions.get(prefix ?? path)!, emitTerm);
    return emitTemplateValue(
      this.#emitter,
      template.value,
      type,
      emitExpressionAtPath,
      fillDefaults,
    );
  }

  #emitExpression(
    { term, text }: CheckedExpression,
    emitTerm: (term: Term) => TsExpression,
  ): TsExpression {
    try {
      return emitTerm(term);
    } catch (error) {
      if (!(error instanceof UnconvertibleError)) throw error;
      return this.#reportUnconvertible(error.message, { subject: formatExcerpt(text, error.term) });
    }
  }

  #reportUnconvertible(
    cause: string,
    { subject = "This step", fix = MANUAL_CONVERSION_FIX } = {},
  ): TsExpression {
    this.problems.push({
      ...this.#currentStep.location,
      code: "cannot-convert",
      message: `${subject} cannot be converted: ${cause}.`,
      fix,
    });
    return emitLiteral(null);
  }
}

/**
 * Describes what an Action does besides running its body. Validations cannot be inlined, as they
 * can read objects that the principal cannot.
 */
function describeSkippedBehavior({ validate, versioned }: Action): string | undefined {
  return validate.length > 0 ? "has validations" : versioned ? "takes a snapshot" : undefined;
}

/** TypeScript would infer the item type of `[]` from later statements, so it needs a cast. */
function isEmptyList(term: Term): boolean {
  return term.form === "list" && term.items.length === 0;
}
