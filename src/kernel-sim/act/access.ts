import type { ExpressionContext } from "../expression/context";
import type { Json } from "../json";
import type { Limits } from "../limits";
import type { SourceLocation, Problem } from "../problem";
import type { Seed } from "../random";
import type { Definitions, FunctionDefinition } from "../schema/definitions";
import type { Row } from "../store/edit-set";
import type { CallFailure, LogLine } from "../record/record";
import type { TimelineEvent } from "../record/timeline";

/**
 * The operations available to one invocation of a Function or a recipe. Each method is authorized
 * at the seam, validates its arguments (which come from user code), and on failure throws a `Halt`
 * that must end the invocation.
 */
export interface Access {
  readonly definitions: Definitions;
  readonly limits: Limits;

  get(kind: string, id: unknown, options?: unknown): Row;
  find(kind: string, id: unknown, options?: unknown): Row | null;
  list(kind: string, options?: unknown): readonly Row[];
  count(kind: string, options?: unknown): number;
  /** Whether any object read so far had props hidden by a grant. */
  readonly hasHiddenProps: boolean;
  /**
   * Returns the props omitted from `row`, as `Vendor.iban`. Accessing one must call
   * `denyHiddenProp`.
   */
  getHiddenProps(row: Json): readonly string[] | undefined;
  denyHiddenProp(prop: string): never;
  create(kind: string, props: unknown): string;
  update(kind: string, id: unknown, patch: unknown): void;
  delete(kind: string, id: unknown): void;

  /**
   * Starts a Call and returns its ticket. In a shell block, `act.NAME` as `op` starts that Action.
   */
  startCall(op: string, input: unknown): number;
  /**
   * Resolves with the next of this invocation's Calls to settle. Requires a pending Call, and must
   * not be called concurrently.
   */
  waitForNextCall(): Promise<SettledCall>;

  /**
   * The Act's frozen time, its principal, and a seed for `createRandom`. Denied to pure Functions.
   */
  getCurrentTime(): string;
  getPrincipal(): Json;
  createSeed(): Seed;

  refuse(message: string, field?: string): never;
  log(level: LogLine["level"], text: string): void;
  warn(problem: Problem): void;

  /** Set by the engine or the recipe interpreter, to give timeline events their line or step. */
  getLocation: () => SourceLocation | undefined;
  /** The events so far, if `trace` is set. */
  readonly timeline: TimelineEvent[] | undefined;
}

/** A recipe can also evaluate expressions, and run Functions and Actions within its Act. */
export interface RecipeAccess extends Access {
  /** Reads with the recipe's authority. */
  readonly context: ExpressionContext;
  /**
   * Holds `principal`. The other names that every Act has in scope are read through
   * `context.objects`.
   */
  readonly bindings: Readonly<Record<string, Json>>;
  /** The step after which the recipe ends, for "Preview up to here". */
  readonly until: string | undefined;
  runFunction(name: string, input: unknown): Promise<Json>;
  runAction(name: string, input: unknown): Promise<Json>;
}

export type SettledCall = { readonly ticket: number } & (
  { readonly output: Json } | { readonly error: CallFailure }
);

/**
 * Runs Functions. Returns the Function's return value, as JSON or `undefined`, once every Call that
 * it started has settled. Any failure is thrown as a `Halt` with a location in the user's source.
 */
export interface Engine {
  run(functionDefinition: FunctionDefinition, input: Json, access: Access): Promise<unknown>;
  /** Must be reentrant: a pure Function can read a derived prop that another one computes. */
  runPure(functionDefinition: FunctionDefinition, input: Json, access: Access): unknown;
}

/** One version of a workspace, ready to run. */
export interface Program {
  readonly definitions: Definitions;
  readonly engine: Engine;
  runRecipe(name: string, input: Json, access: RecipeAccess): Promise<Json>;
  /**
   * The problems that prevent a Function or an Action from running, keyed by `function NAME` or
   * `action NAME`.
   */
  readonly blocked?: ReadonlyMap<string, readonly Problem[]>;
}
