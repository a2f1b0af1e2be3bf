import {
  ANY_TYPE,
  BOOLEAN_TYPE,
  STRING_TYPE,
  ACT_NAMES,
  compileExpression,
  compileTemplate,
  findTemplateExpressions,
  getItemType,
  toNullableType,
  type CheckedExpression,
  type CompiledTemplate,
  type Definitions,
  type Expression,
  type Problem,
  type ExpressionScope,
  type ExpressionSource,
  type Template,
  type Type,
  type ValueType,
} from "../../kernel-sim";
import { checkType, type YamlPath } from "../../kernel-sim/grammar";
import { parseStepPath, type Recipe, type RecipeStep, type NameSource } from "../recipe";
import { findCyclePath } from "./cycles";
import { toOutputType } from "./output-type";
import { getInputType, findSignature, type StepSignature } from "./signature";
import { findInvocationProblem, findNameProblem } from "./step-problems";

export type StepTemplate = CompiledTemplate & Pick<Template, "value" | "location">;
export type CheckedStep = RecipeStep<CheckedExpression, StepTemplate>;

export interface CheckedRecipe {
  /** Each has its `step` (`steps.2.then.0`) and its `field` (`be`, `with.id`, `return`). */
  readonly problems: readonly Problem[];
  /** Inferred from its steps and expressions; sorted. */
  readonly caps: readonly string[];
  /** Every Function that the recipe can run, including through other Actions. */
  readonly functions: readonly string[];
  readonly output?: Type;
  /**
   * The scope by path: at a step (`steps.2`), at a block's end (`steps.2.then`) and at `return`.
   */
  readonly scopes: ReadonlyMap<string, ExpressionScope>;
  /** The signature of the target of each `do` and `run` step, by the step's path. */
  readonly signatures: ReadonlyMap<string, StepSignature>;
  readonly expressions: readonly RecipeExpression[];
  readonly steps: readonly CheckedStep[];
  readonly return?: StepTemplate;
}

/** An expression with its path and scope, for renaming its references. */
export interface RecipeExpression {
  /** The YAML path of the string that contains the expression. That string is `prefix + text`. */
  readonly path: YamlPath;
  readonly prefix: "" | "=";
  readonly text: string;
  readonly scope: ExpressionScope;
}

/** The type of `error` in an `onError` block. */
const CALL_ERROR_TYPE: Type = {
  type: "props",
  props: new Map<string, Type>([
    ["op", STRING_TYPE],
    ["status", { type: "integer", description: "The HTTP status; 0 if there was no response." }],
    ["message", STRING_TYPE],
    ["body", ANY_TYPE],
  ]),
};

/**
 * Finds all of a recipe's problems, and infers its capabilities and output type. The Actions that
 * it invokes must already have theirs in `definitions`. `recipes` is used to detect cycles between
 * Actions.
 */
export function checkRecipe(
  recipe: Recipe,
  definitions: Definitions,
  recipes: ReadonlyMap<string, Recipe> = new Map(),
): CheckedRecipe {
  return new RecipeChecker(recipe, definitions, recipes).check();
}

class RecipeChecker {
  readonly #recipe: Recipe;
  readonly #definitions: Definitions;
  readonly #recipes: ReadonlyMap<string, Recipe>;
  readonly #problems: Problem[] = [];
  readonly #caps = new Set<string>();
  readonly #scopes = new Map<string, ExpressionScope>();
  readonly #signatures = new Map<string, StepSignature>();
  readonly #expressions: RecipeExpression[] = [];
  #scope: ExpressionScope;
  #stepPath: string | undefined;

  constructor(recipe: Recipe, definitions: Definitions, recipes: ReadonlyMap<string, Recipe>) {
    this.#recipe = recipe;
    this.#definitions = definitions;
    this.#recipes = recipes;
    const input: Type = { type: "props", props: recipe.input };
    this.#scope = { kinds: definitions.kinds, names: new Map([...ACT_NAMES, ["input", input]]) };
  }

  check(): CheckedRecipe {
    const recipe = this.#recipe;
    for (const [name, type] of recipe.input) {
      const getLocation = () => recipe.inputLocations.get(name) ?? {};
      this.#reportProblems(
        `input.${name}`,
        ...checkType(type, this.#definitions.kinds, [], getLocation),
      );
    }
    const steps = this.#checkBlock(recipe.steps, "steps");
    this.#scope = this.#scopes.get("steps")!;
    this.#scopes.set("return", this.#scope);
    const returnTemplate = recipe.return && this.#checkTemplate("return", recipe.return, ANY_TYPE);
    const signatures = [...this.#signatures.values()];
    // Do not report a field again if parsing has already reported it.
    const unparsedFields = new Set(recipe.problems.map(({ step, field }) => `${step} ${field}`));
    return {
      problems: [
        ...recipe.problems,
        ...this.#problems.filter(({ step, field }) => !unparsedFields.has(`${step} ${field}`)),
      ],
      caps: [...new Set([...this.#caps, ...signatures.flatMap(({ caps }) => caps)])].sort(),
      functions: [...new Set(signatures.flatMap(({ functions }) => functions))],
      ...(returnTemplate && { return: returnTemplate, output: toOutputType(returnTemplate.type) }),
      scopes: this.#scopes,
      signatures: this.#signatures,
      expressions: this.#expressions,
      steps,
    };
  }

  #checkBlock(
    steps: readonly RecipeStep[],
    path: string,
    bindBlockNames?: () => void,
  ): CheckedStep[] {
    const [scope, parentPath] = [this.#scope, this.#stepPath];
    bindBlockNames?.();
    const checkedSteps = steps.map((step) => {
      this.#stepPath = step.path;
      this.#scopes.set(step.path, this.#scope);
      return this.#checkStep(step);
    });
    this.#scopes.set(path, this.#scope);
    [this.#scope, this.#stepPath] = [scope, parentPath];
    return checkedSteps;
  }

  #checkStep(step: RecipeStep): CheckedStep {
    switch (step.type) {
      case "let": {
        const expression = this.#checkExpression("be", step.be, ANY_TYPE);
        this.#bindName("let", step.name, expression.type);
        return { ...step, be: expression };
      }
      case "require": {
        const condition = this.#checkExpression("require", step.test, BOOLEAN_TYPE);
        return {
          ...step,
          test: condition,
          else: step.else && this.#checkTemplate("else", step.else, STRING_TYPE),
        };
      }
      case "if": {
        const condition = this.#checkExpression("if", step.test, BOOLEAN_TYPE);
        const thenSteps = this.#checkBlock(step.thenSteps, `${step.path}.then`);
        return {
          ...step,
          test: condition,
          thenSteps,
          elseSteps: this.#checkBlock(step.elseSteps, `${step.path}.else`),
        };
      }
      case "for": {
        const listExpression = this.#checkExpression("in", step.in, { type: "list", of: ANY_TYPE });
        const bindItem = (): void =>
          this.#bindName("for", step.name, getItemType(listExpression.type));
        return {
          ...step,
          in: listExpression,
          steps: this.#checkBlock(step.steps, `${step.path}.steps`, bindItem),
        };
      }
      default:
        return this.#checkInvocation(step);
    }
  }

  #checkInvocation(step: Extract<RecipeStep, { type: "do" | "run" }>): CheckedStep {
    const { type, target } = step;
    const signature = findSignature(type, target.text, this.#definitions);
    if (signature) this.#signatures.set(step.path, signature);
    const problem =
      this.#findCycleProblem(step) ?? findInvocationProblem(step, signature, this.#definitions);
    if (problem) this.#reportProblems(problem.field ?? type, { ...target.location, ...problem });

    const input = this.#checkTemplate(
      "with",
      step.with,
      signature ? getInputType(signature) : ANY_TYPE,
    );
    const onError =
      step.onError &&
      this.#checkBlock(step.onError, `${step.path}.onError`, () =>
        this.#declareName("error", CALL_ERROR_TYPE),
      );
    const output = signature?.output ?? ANY_TYPE;
    if (step.as) this.#bindName("as", step.as, onError ? toNullableType(output) : output);
    return { ...step, with: input, onError };
  }

  #findCycleProblem({
    type,
    target,
  }: Extract<RecipeStep, { type: "do" | "run" }>): Problem | undefined {
    if (type === "run") return undefined;
    const cyclePath = findCyclePath(
      target.text,
      this.#recipe.name,
      this.#definitions.actions,
      this.#recipes,
    );
    return (
      cyclePath && {
        code: "action-cycle",
        message: `This step creates a cycle of Actions: ${[cyclePath.at(-1), ...cyclePath].join(" → ")}.`,
        fix: "A recipe cannot be recursive. Use a `for` step, or a Function.",
      }
    );
  }

  #checkExpression(
    field: string,
    source: ExpressionSource,
    expectedType: ValueType,
  ): CheckedExpression {
    const { text } = source;
    const expression = compileExpression(source, this.#scope, expectedType);
    this.#expressions.push({
      path: this.#getFieldPath(field),
      prefix: "",
      text,
      scope: this.#scope,
    });
    this.#collectCapsAndProblems(field, expression);
    return expression;
  }

  #checkTemplate(field: string, template: Template, expectedType: ValueType): StepTemplate {
    const compiledTemplate = compileTemplate(template, this.#scope, expectedType);
    for (const expression of findTemplateExpressions(template.value, this.#getFieldPath(field))) {
      this.#expressions.push({ ...expression, prefix: "=", scope: this.#scope });
    }
    this.#collectCapsAndProblems(field, compiledTemplate);
    return { ...compiledTemplate, ...template };
  }

  #getFieldPath(field: string): YamlPath {
    return parseStepPath(this.#stepPath === undefined ? field : `${this.#stepPath}.${field}`);
  }

  #collectCapsAndProblems(field: string, { problems, reads }: Expression): void {
    for (const { kind } of reads) this.#caps.add(`${kind}.read`);
    for (const problem of problems)
      this.#reportProblems(problem.field ? `${field}.${problem.field}` : field, problem);
  }

  #bindName(field: string, { text: name, location }: NameSource, type: ValueType): void {
    const problem = findNameProblem(name, this.#scope);
    if (problem) this.#reportProblems(field, { ...problem, ...location });
    else this.#declareName(name, type);
  }

  #declareName(name: string, type: ValueType): void {
    this.#scope = { ...this.#scope, names: new Map(this.#scope.names).set(name, type) };
  }

  #reportProblems(field: string, ...problems: Problem[]): void {
    const stepPath = this.#stepPath;
    for (const problem of problems)
      this.#problems.push({ ...problem, ...(stepPath && { step: stepPath }), field });
  }
}
