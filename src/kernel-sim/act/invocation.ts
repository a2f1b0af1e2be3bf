import type { Seam } from "../authority/seam";
import type { ExpressionContext } from "../expression";
import type { Json, JsonObject } from "../json";
import { getGrantConditions } from "../objects/grant-conditions";
import { AuthorizedReader } from "../objects/authorized-reader";
import type { AuthorizedWriter } from "../objects/authorized-writer";
import { Halt, type SourceLocation } from "../problem";
import { createSeedFromText, type Seed } from "../random";
import type { VersionedObject } from "../store/versioned-object";
import type { RecipeAccess, SettledCall } from "./access";
import { PendingCalls, type CallLog } from "../calls/call-log";
import { PureInvocation, SAMPLE_SIZE, type InvocationObserver } from "./pure-invocation";
import {
  getDeclaration,
  createNotInConfigError,
  type ProgramEvaluationContext,
} from "./program-evaluation-context";

const ACTION_PREFIX = "act.";

/** The Act that an invocation belongs to. */
export interface ParentAct extends InvocationObserver {
  readonly context: ProgramEvaluationContext;
  readonly writer: AuthorizedWriter;
  readonly calls: CallLog;
  /** The invocation to whose line or step a staged edit is attributed. */
  activeInvocation: Invocation | undefined;
  runFunction(name: string, input: unknown): Promise<Json>;
  runAction(name: string, input: unknown): Promise<Json>;
  assertExported(action: string): void;
}

/** One run of a recipe, or of a Function that is not pure. */
export class Invocation extends PureInvocation implements RecipeAccess {
  until: string | undefined;
  /** Whether `startCall` accepts `act.NAME`. True only for a shell block. */
  canStartActions = false;
  #pendingCalls: PendingCalls | undefined;
  #context: ExpressionContext | undefined;
  /** Started Actions. `waitForNextCall` runs them to completion, one at a time, in order. */
  readonly #queuedActions: { ticket: number; name: string; input: unknown }[] = [];
  #startedActionCount = 0;
  /** The location at which each Call was started, by Call index, for the timeline. */
  readonly #callLocations: (SourceLocation | undefined)[] = [];

  constructor(
    private readonly act: ParentAct,
    seam: Seam,
    name: string,
    /** Distinguishes this invocation's random sequence from those of others in the Act. */
    private readonly seedText: string,
  ) {
    super(act.context, seam, name, act);
  }

  get context(): ExpressionContext {
    const createReader = (): AuthorizedReader =>
      this.timeline ? new TracedReader(this.act.context, this.seam, this) : this.reader;
    return (this.#context ??= { objects: createReader(), limits: this.limits });
  }

  get bindings(): Readonly<Record<string, Json>> {
    return { principal: this.getPrincipal() };
  }

  override create(kind: string, props: unknown): string {
    return this.#acquireWriter().create(this.seam, kind, props);
  }

  override update(kind: string, id: unknown, patch: unknown): void {
    this.#acquireWriter().update(this.seam, kind, id, patch);
  }

  override delete(kind: string, id: unknown): void {
    this.#acquireWriter().delete(this.seam, kind, id);
  }

  override startCall(name: string, rawInput: unknown): number {
    const { context, calls } = this.act;
    if (this.canStartActions && name.startsWith(ACTION_PREFIX)) {
      return this.#enqueueAction(name.slice(ACTION_PREFIX.length), rawInput);
    }
    const grants = this.seam.acquire(name);
    if (context.isSealed) throw createNotInConfigError("a Call");
    const op = getDeclaration("driver op", name, context.definitions.ops);
    const options = { subject: `The input of ${name}`, outcome: "failed" } as const;
    const input = context.validateValue(
      { type: "props", props: op.input },
      rawInput ?? {},
      options,
    ) as JsonObject;
    getGrantConditions(context, name, grants)?.assertSatisfied({ input }, "this input");

    const callIndex = calls.startCall((this.#pendingCalls ??= new PendingCalls()), op, input);
    this.timeline?.push({
      type: "call",
      call: callIndex,
      place: (this.#callLocations[callIndex] = this.getLocation()),
    });
    return callIndex;
  }

  override async waitForNextCall(): Promise<SettledCall> {
    const action = this.#queuedActions.shift();
    if (action !== undefined) {
      return { ticket: action.ticket, output: await this.runAction(action.name, action.input) };
    }
    if (this.#pendingCalls === undefined)
      throw new Halt("failed", {
        code: "never-finishes",
        message: "Nothing to await: no Call is pending.",
      });
    const settledCall = await this.act.calls.waitForNextCall(this.#pendingCalls);
    this.timeline?.push({
      type: "answer",
      call: settledCall.ticket,
      place: this.#callLocations[settledCall.ticket],
    });
    return settledCall;
  }

  override getCurrentTime(): string {
    return this.act.context.getCurrentTime();
  }

  override getPrincipal(): Json {
    return this.act.context.caller.authority.principal;
  }

  override createSeed(): Seed {
    if (this.act.context.isSealed) throw createNotInConfigError("randomness");
    return createSeedFromText(this.seedText);
  }

  runFunction(name: string, input: unknown): Promise<Json> {
    return this.act.runFunction(name, input);
  }

  runAction(name: string, input: unknown): Promise<Json> {
    return this.act.runAction(name, input);
  }

  #acquireWriter(): AuthorizedWriter {
    this.act.activeInvocation = this;
    return this.act.writer;
  }

  /** Returns a negative ticket, as Calls use the tickets from 0 up. */
  #enqueueAction(name: string, input: unknown): number {
    this.act.assertExported(name);
    const ticket = -++this.#startedActionCount;
    this.#queuedActions.push({ ticket, name, input });
    return ticket;
  }
}

/** Adds a recipe's reads to the timeline, like the SDK's reads. */
class TracedReader extends AuthorizedReader {
  constructor(
    context: ProgramEvaluationContext,
    seam: Seam,
    private readonly invocation: Invocation,
  ) {
    super(context, seam);
  }

  override listAll(kind: string): readonly VersionedObject[] {
    return this.#traceList(kind, super.listAll(kind));
  }

  override listByProp(kind: string, prop: string, value: Json): readonly VersionedObject[] {
    return this.#traceList(kind, super.listByProp(kind, prop, value));
  }

  override get(kind: string, id: string): VersionedObject {
    const object = super.get(kind, id);
    this.invocation.traceRead(kind, "get", [this.getRow(object)], 1, id);
    return object;
  }

  #traceList(kind: string, objects: readonly VersionedObject[]): readonly VersionedObject[] {
    const sampleRows = objects.slice(0, SAMPLE_SIZE).map((object) => this.getRow(object));
    this.invocation.traceRead(kind, "list", sampleRows, objects.length);
    return objects;
  }
}
