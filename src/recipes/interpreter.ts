import {
  describeValue,
  Halt,
  isObject,
  isValueList,
  createLimitError,
  toJson,
  type CallFailure,
  type Definitions,
  type Expression,
  type Json,
  type SourceLocation,
  type RecipeAccess,
  type TimelineEvent,
  type ExpressionValue,
} from "../kernel-sim";
import {
  checkRecipe,
  type CheckedRecipe,
  type CheckedStep,
  type StepTemplate,
} from "./check/checker";
import { summarizeValue } from "./summarize-value";
import { describeStep, type Recipe } from "./recipe";

type StepEvent = Extract<TimelineEvent, { type: "step" }>;
type InvocationStep = Extract<CheckedStep, { type: "do" | "run" }>;

const checkedRecipeCache = new WeakMap<
  Recipe,
  { definitions: Definitions; recipe: CheckedRecipe }
>();

/** Runs `recipe` within an Act, and resolves to its return value. `input` is already validated. */
export function runRecipe(recipe: Recipe, input: Json, access: RecipeAccess): Promise<Json> {
  const { definitions } = access;
  if (checkedRecipeCache.get(recipe)?.definitions !== definitions) {
    checkedRecipeCache.set(recipe, { definitions, recipe: checkRecipe(recipe, definitions) });
  }
  return new RecipeInterpreter(recipe.name, checkedRecipeCache.get(recipe)!.recipe, access).run(
    input,
  );
}

/**
 * Estimates a binding's size. Each expression is bounded separately, so this bounds the total of
 * the bound lists and strings.
 */
function estimateMemoryBytes(value: ExpressionValue | undefined): number {
  if (typeof value === "string") return value.length;
  return isValueList(value) ? value.length * 16 : 0;
}

class RecipeInterpreter {
  readonly #name: string;
  readonly #recipe: CheckedRecipe;
  readonly #access: RecipeAccess;
  /** The checker forbids shadowing, so one flat record serves every block. */
  readonly #bindings: Record<string, ExpressionValue> = Object.create(null);
  readonly #iterations: number[] = [];
  #location: SourceLocation | undefined;
  #event: StepEvent | undefined;
  #stepCount = 0;
  #heapBytes = 0;
  #hasEnded = false;

  constructor(name: string, recipe: CheckedRecipe, access: RecipeAccess) {
    this.#name = name;
    this.#recipe = recipe;
    this.#access = access;
  }

  async run(input: Json): Promise<Json> {
    const recipe = this.#recipe;
    if (recipe.problems.length > 0) throw new Halt("invalid", recipe.problems);
    Object.assign(this.#bindings, this.#access.bindings, { input });
    this.#access.getLocation = () => this.#location;
    try {
      await this.#runBlock(recipe.steps);
      if (this.#hasEnded || recipe.return === undefined) return null;
      this.#enterStep({ ...recipe.return.location, step: "return" }, () => "return");
      return this.#recordResult(this.#evaluateTemplate("return", recipe.return));
    } catch (error) {
      throw error instanceof Halt ? error.withLocation(this.#location) : error;
    }
  }

  async #runBlock(steps: readonly CheckedStep[]): Promise<void> {
    const { until } = this.#access;
    for (const step of steps) {
      if (this.#hasEnded) return;
      this.#enterStep(step.location, () => describeStep(step));
      const promise = this.#runStep(step);
      if (promise) await promise;
      // If `until` is in a branch that was not taken, stop here, unless a later iteration may reach
      // it.
      const isPastTarget = this.#iterations.length === 0 && until?.startsWith(`${step.path}.`);
      if (until === step.path || isPastTarget) this.#hasEnded = true;
    }
  }

  #enterStep(location: SourceLocation, getLabel: () => string): void {
    const { timeline } = this.#access;
    this.#chargeStep();
    this.#location = location;
    if (timeline === undefined) return;
    this.#event = {
      type: "step",
      recipe: this.#name,
      label: getLabel(),
      turns: [...this.#iterations],
      place: location,
    };
    timeline.push(this.#event);
  }

  #chargeStep(): void {
    const { limits } = this.#access;
    if (++this.#stepCount > limits.steps) throw createLimitError("steps", limits);
  }

  #runStep(step: CheckedStep): Promise<void> | void {
    switch (step.type) {
      case "let":
        return this.#bindName(
          step.name.text,
          this.#recordResult(this.#evaluateExpression("be", step.be)),
        );
      case "require": {
        if (this.#recordResult(this.#evaluateExpression("require", step.test))) return;
        const message = step.else
          ? this.#evaluateTemplate("else", step.else)
          : `This must hold: ${step.test.text}`;
        return this.#access.refuse(
          typeof message === "string" ? message : JSON.stringify(message),
          step.field,
        );
      }
      case "if":
        return this.#runBlock(
          this.#recordResult(this.#evaluateExpression("if", step.test))
            ? step.thenSteps
            : step.elseSteps,
        );
      case "for":
        return this.#runLoop(step);
      default:
        return this.#invokeTarget(step);
    }
  }

  async #runLoop(step: Extract<CheckedStep, { type: "for" }>): Promise<void> {
    const items = this.#evaluateExpression("in", step.in);
    if (!isValueList(items)) {
      const message = `${step.in.text} is ${describeValue(items)}, but a list is expected.`;
      throw new Halt("failed", { code: "expression-failed", message });
    }
    this.#recordResult(items.length);
    for (const [iterationIndex, item] of [...items].entries()) {
      if (this.#hasEnded) return;
      this.#chargeStep();
      this.#bindName(step.name.text, item);
      this.#iterations.push(iterationIndex);
      await this.#runBlock(step.steps);
      this.#iterations.pop();
    }
  }

  #invokeTarget(step: InvocationStep): Promise<void> | void {
    const access = this.#access;
    const signature = this.#recipe.signatures.get(step.path)!;
    const input = this.#evaluateTemplate("with", step.with);
    const handleOutput = (output: Json): void => {
      if (signature.output) this.#recordResult(output);
      if (step.as) this.#bindName(step.as.text, output);
    };
    switch (signature.category) {
      case "create":
        return handleOutput(access.create(signature.kind, input));
      case "update": {
        const { id, ...patch } = isObject(input) ? input : {};
        return access.update(signature.kind, id, patch);
      }
      case "delete":
        return access.delete(signature.kind, isObject(input) ? input.id : undefined);
      case "function":
        return access.runFunction(step.target.text, input).then(handleOutput);
      case "action":
        return access.runAction(step.target.text, input).then(handleOutput);
      case "call":
        access.startCall(step.target.text, input);
        return access
          .waitForNextCall()
          .then((callResult) =>
            "output" in callResult
              ? handleOutput(callResult.output)
              : this.#handleCallFailure(step, callResult.error),
          );
    }
  }

  async #handleCallFailure(
    step: InvocationStep,
    { status, message, body = null }: CallFailure,
  ): Promise<void> {
    const op = step.target.text;
    if (step.onError === undefined) {
      throw new Halt("failed", {
        code: "call-failed",
        message: `${op} failed${status === 0 ? "" : ` with status ${status}`}: ${message}`,
        fix: "To continue after a failure, add `onError` to the step.",
      });
    }
    const outerError = this.#bindings.error ?? null;
    this.#bindings.error = { op, status, message, body };
    this.#recordResult({ error: this.#bindings.error });
    await this.#runBlock(step.onError);
    this.#bindings.error = outerError;
    if (step.as) this.#bindName(step.as.text, null);
  }

  #bindName(name: string, value: ExpressionValue): void {
    const { limits } = this.#access;
    this.#heapBytes += estimateMemoryBytes(value) - estimateMemoryBytes(this.#bindings[name]);
    if (this.#heapBytes > limits.heap) throw createLimitError("heap", limits);
    this.#bindings[name] = isValueList(value) ? [...value] : value;
  }

  #evaluateExpression(field: string, expression: Expression): ExpressionValue {
    const value = expression.evaluate(this.#bindings, this.#access.context);
    if (this.#event) (this.#event.fields ??= {})[field] = this.#summarizeValue(value);
    return value;
  }

  #evaluateTemplate(field: string, template: StepTemplate): Json {
    const { context } = this.#access;
    const event = this.#event;
    const recordField = (path: string, value: ExpressionValue): void => {
      (event!.fields ??= {})[path === "" ? field : `${field}.${path}`] =
        this.#summarizeValue(value);
    };
    return toJson(
      template.evaluate(this.#bindings, context, event && recordField),
      context.objects,
      context.limits,
    );
  }

  /** Records `value` as the current step's result on the timeline. */
  #recordResult<T extends ExpressionValue>(value: T): T {
    if (this.#event) this.#event.value = this.#summarizeValue(value);
    return value;
  }

  #summarizeValue(value: ExpressionValue): Json {
    const events = this.#access.timeline!;
    const { length } = events;
    const summary = summarizeValue(value, this.#access.context.objects);
    // Discard the read events caused by summarizing, as the recipe did not make those reads.
    events.length = length;
    return summary;
  }
}
