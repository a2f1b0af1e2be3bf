import { createNotExportedError, Seam } from "../authority/seam";
import type { Json, JsonObject } from "../json";
import { assertWithinOutputLimit } from "../limits";
import { getGrantConditions } from "../objects/grant-conditions";
import { InvariantChecker } from "../objects/invariants";
import { AuthorizedWriter } from "../objects/authorized-writer";
import { Halt, type Problem } from "../problem";
import { createRandom, createSeedFromText } from "../random";
import type { Action, FunctionDefinition } from "../schema/definitions";
import type { Fields } from "../schema/type";
import type { Edit } from "../store/edit-set";
import type { CallResultSources } from "../calls/call-result-sources";
import { buildBlockFunction, runEditAction } from "./built-in";
import { runRevertAction } from "./revert";
import { CallLog } from "../calls/call-log";
import { Invocation, type ParentAct } from "./invocation";
import { LogBuffer } from "../record/log-buffer";
import { getCapabilityDeclaration, PureInvocation } from "./pure-invocation";
import {
  BUILT_IN_ACTIONS,
  type ActRequest,
  type LogLine,
  type ActProgress,
} from "../record/record";
import { getDeclaration, type ProgramEvaluationContext } from "./program-evaluation-context";
import type { TimelineEvent } from "../record/timeline";
import { createObjectValidator, runActionValidations } from "./validations";

const MAX_WARNINGS = 100;

/** One run of an Action, with the edits, Calls, logs and warnings that it accumulates. */
export class Act implements ParentAct {
  readonly writer: AuthorizedWriter;
  readonly calls: CallLog;
  readonly logs = new LogBuffer();
  readonly warnings: Problem[] = [];
  activeInvocation: Invocation | undefined;
  snapshot: string | undefined;
  #invocationCount = 0;
  #nextRandom: (() => number) | undefined;

  constructor(
    readonly context: ProgramEvaluationContext,
    private readonly request: ActRequest,
    resultSources: CallResultSources,
    readonly timeline: TimelineEvent[] | undefined,
    private readonly onProgress?: (progress: ActProgress) => void,
  ) {
    const onEdit = (edit: Edit): void =>
      void timeline?.push({ type: "edit", edit, place: this.activeInvocation?.getLocation() });
    this.writer = new AuthorizedWriter(context, () => this.#generateId(), timeline && onEdit);
    this.calls = new CallLog(context, resultSources, onProgress);
  }

  /**
   * Returns the Act's value, with its edits staged and their invariants checked.
   * @throws {Halt} For any outcome other than `ok`.
   */
  async run(): Promise<Json> {
    const value = await this.#dispatchAction();
    // A partial run of a recipe may violate invariants that the full run would restore.
    if (this.request.until !== undefined) return value;
    const violations = new InvariantChecker(
      this.context,
      createObjectValidator(this.context, this),
    ).checkStagedEdits();
    if (violations.length > 0) throw new Halt("refused", violations);
    return value;
  }

  /** Runs a recipe's `run` step. The recipe's inferred capabilities include the Function's. */
  runFunction(name: string, rawInput: unknown): Promise<Json> {
    const functionDefinition = this.context.getFunction(name);
    return this.#invokeFunction(
      functionDefinition,
      this.#validateInput(name, functionDefinition.input, rawInput, "failed"),
    );
  }

  runAction(name: string, rawInput: unknown): Promise<Json> {
    const action = this.#getRunnableAction(name);
    return this.#executeAction(action, this.#validateInput(name, action.input, rawInput, "failed"));
  }

  assertExported(name: string): void {
    const { authority } = this.context.caller;
    if (authority.exports.has(name)) return;
    // Report an unknown name only if every Action is exported, so that hidden names do not leak.
    const { actions } = this.context.definitions;
    if ([...actions.keys()].every((actionName) => authority.exports.has(actionName)))
      getDeclaration("Action", name, actions);
    throw createNotExportedError(name, authority);
  }

  log(line: LogLine): boolean {
    const isRetained = this.logs.add(line);
    if (isRetained) this.onProgress?.({ log: line });
    return isRetained;
  }

  warn(problem: Problem): void {
    if (this.warnings.length < MAX_WARNINGS) this.warnings.push(problem);
  }

  #dispatchAction(): Promise<Json> | Json {
    const { context } = this;
    const { action: name, input, until } = this.request;
    switch (name) {
      case BUILT_IN_ACTIONS.edit:
        return runEditAction(this.#createInvocation(context.createExportsSeam(), name), input);
      case BUILT_IN_ACTIONS.revert:
        this.#assertCapability(context.createExportsSeam(), name);
        return runRevertAction(
          context,
          this.#createInvocation(new Seam(context.caller), name),
          input,
        );
      case BUILT_IN_ACTIONS.block:
        return this.#runBlock(buildBlockFunction(input));
      default: {
        this.assertExported(name);
        const action = this.#getRunnableAction(name);
        return this.#executeAction(
          action,
          this.#validateInput(name, action.input, input, "invalid"),
          until,
        );
      }
    }
  }

  #getRunnableAction(name: string): Action {
    const { context } = this;
    context.assertRunnable(`action ${name}`);
    const action = getDeclaration("Action", name, context.definitions.actions);
    for (const functionName of action.functions) context.assertRunnable(`function ${functionName}`);
    return action;
  }

  async #executeAction(action: Action, input: JsonObject, lastStepPath?: string): Promise<Json> {
    const { context } = this;
    if (action.versioned && !context.isSealed) {
      this.#assertCapability(new Seam(context.caller), "history.snapshot");
      this.snapshot ??= `${action.name}@${context.view.position}`;
    }
    runActionValidations(context, action, input, this);
    if ("function" in action.body)
      return this.#invokeFunction(context.getFunction(action.body.function), input);

    const access = this.#createInvocation(
      new Seam(context.caller, getCapabilityDeclaration(action)),
      action.name,
    );
    access.until = lastStepPath;
    const value = await context.program.runRecipe(action.body.recipe, input, access);
    assertWithinOutputLimit(value, context.limits);
    return value;
  }

  async #invokeFunction(functionDefinition: FunctionDefinition, input: Json): Promise<Json> {
    const { context } = this;
    const { engine } = context.program;
    const seam = new Seam(context.caller, getCapabilityDeclaration(functionDefinition));
    const returnValue = functionDefinition.pure
      ? engine.runPure(
          functionDefinition,
          input,
          new PureInvocation(context, seam, functionDefinition.name, this),
        )
      : await engine.run(
          functionDefinition,
          input,
          this.#createInvocation(seam, functionDefinition.name),
        );
    return context.validateOutput(functionDefinition, returnValue);
  }

  async #runBlock(block: FunctionDefinition): Promise<Json> {
    const { context } = this;
    const access = this.#createInvocation(context.createExportsSeam(), block.name);
    access.canStartActions = true;
    return context.validateOutput(block, await context.program.engine.run(block, {}, access));
  }

  #createInvocation(seam: Seam, name: string): Invocation {
    return new Invocation(this, seam, name, `${this.request.seed}/${this.#invocationCount++}`);
  }

  #validateInput(
    name: string,
    props: Fields,
    rawInput: unknown,
    outcome: "invalid" | "failed",
  ): JsonObject {
    const options = { subject: `The input of ${name}`, outcome };
    return this.context.validateValue(
      { type: "props", props },
      rawInput ?? {},
      options,
    ) as JsonObject;
  }

  #assertCapability(seam: Seam, capability: string): void {
    getGrantConditions(this.context, capability, seam.acquire(capability))?.assertSatisfied(
      {},
      "this Act",
    );
  }

  /** Returns 12 base-32 digits (60 bits). */
  #generateId(): string {
    const nextRandom = (this.#nextRandom ??= createRandom(
      createSeedFromText(`${this.request.seed}/ids`),
    ));
    const generateHalfId = (): string =>
      Math.floor(nextRandom() * 2 ** 30)
        .toString(32)
        .padStart(6, "0");
    return generateHalfId() + generateHalfId();
  }
}
