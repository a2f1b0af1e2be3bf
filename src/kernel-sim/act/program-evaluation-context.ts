import { getAuthority } from "../authority/authority";
import { Seam, type Caller } from "../authority/seam";
import type { ExpressionContext } from "../expression";
import { formatValueForError, type Json, type JsonObject } from "../json";
import { DEFAULT_LIMITS, type Limits } from "../limits";
import { redactRuleError } from "../objects/redact-error";
import { AuthorizedReader } from "../objects/authorized-reader";
import { createReadPolicy, type EvaluationContext } from "../objects/evaluation-context";
import type { ReadPolicy } from "../objects/read-policy";
import { Halt, suggestName } from "../problem";
import { getOrInsertComputed } from "../get-or-insert-computed";
import { conformValue } from "../schema/conform";
import type { ConformOptions } from "../schema/type-mismatch";
import type { Definitions, FunctionDefinition, Grant, Kind } from "../schema/definitions";
import { collectRefs } from "../schema/refs";
import { RuleCompiler } from "../schema/rule-compiler";
import type { Type } from "../schema/type";
import type { VersionedObject } from "../store/versioned-object";
import type { Store } from "../store/store";
import { StoreView } from "../store/view";
import type { Program } from "./access";
import { DerivedPropResolver } from "./derived-prop-resolver";
import {
  getCapabilityDeclaration,
  PureInvocation,
  type InvocationObserver,
} from "./pure-invocation";

/** The principal, time, capability ceiling and limits of a read. */
export interface ReadContextOptions {
  readonly principal: string;
  readonly time: string;
  readonly caps?: readonly string[];
  readonly limits?: Partial<Limits>;
  /** The position to read at. Default: the latest. */
  readonly at?: number;
}

/** An `EvaluationContext` that can also run the workspace's Functions. */
export class ProgramEvaluationContext implements EvaluationContext {
  readonly definitions: Definitions;
  readonly rules: RuleCompiler;
  readonly view: StoreView;
  readonly limits: Limits;
  readonly caller: Caller;
  readonly unrestrictedContext: ExpressionContext;
  /** Whether the time of day has been read. Reading only the date does not set it. */
  hasReadClock = false;
  readonly #time: string | undefined;
  readonly #readPolicies = new Map<string, ReadPolicy>();
  readonly #derivedPropResolver = new DerivedPropResolver(this, (name) =>
    this.#createFunctionEvaluator(name),
  );

  constructor(
    readonly program: Program,
    store: Store,
    readOptions: ReadContextOptions,
    { trackReads = false, isSealed = false }: { trackReads?: boolean; isSealed?: boolean } = {},
  ) {
    const { definitions } = program;
    this.definitions = definitions;
    this.rules = RuleCompiler.getInstance(definitions);
    this.limits = readOptions.limits
      ? { ...DEFAULT_LIMITS, ...readOptions.limits }
      : DEFAULT_LIMITS;
    this.caller = {
      authority: getAuthority(definitions, readOptions.principal),
      ceiling: readOptions.caps ?? ["*"],
    };
    this.#time = isSealed ? undefined : readOptions.time;
    const today = this.#time?.slice(0, 10) ?? "";
    this.view = new StoreView(store, {
      engine: program.engine,
      today,
      at: readOptions.at,
      trackReads,
    });
    this.unrestrictedContext = this.createExpressionContext(new Seam());
  }

  get isSealed(): boolean {
    return this.#time === undefined;
  }

  createExpressionContext(seam: Seam): ExpressionContext & { readonly objects: AuthorizedReader } {
    return { objects: new AuthorizedReader(this, seam), limits: this.limits };
  }

  /** Creates the seam for a principal's direct access: a query, a table or a shell block. */
  createExportsSeam(): Seam {
    return new Seam(this.caller, { caps: this.caller.authority.exports });
  }

  getCallerReadPolicy(kind: string): ReadPolicy {
    const getGrants = (): readonly Grant[] => new Seam(this.caller).tryAcquire(`${kind}.read`);
    return getOrInsertComputed(this.#readPolicies, kind, () =>
      createReadPolicy(this, kind, getGrants()),
    );
  }

  getCurrentTime(): string {
    this.hasReadClock = true;
    return this.#readClock();
  }

  getCurrentDate(): string {
    this.view.memo.trackRead(this.view.store.derivedCache.dateDependency);
    return this.#readClock().slice(0, 10);
  }

  getKind(name: string): Kind {
    return getDeclaration("kind", name, this.definitions.kinds);
  }

  /**
   * Returns the Function `name`.
   * @throws {Halt} `invalid` if it is not declared or does not compile.
   */
  getFunction(name: string): FunctionDefinition {
    this.assertRunnable(`function ${name}`);
    return getDeclaration("Function", name, this.definitions.functions);
  }

  assertRunnable(key: string): void {
    const problems = this.program.blocked?.get(key);
    if (problems !== undefined && problems.length > 0) throw new Halt("invalid", problems);
  }

  getDerivedValue(object: VersionedObject, name: string): Json {
    return this.#derivedPropResolver.getValue(object, name);
  }

  getDerivedValues(
    kind: string,
    objects: readonly VersionedObject[],
    name: string,
  ): readonly Json[] {
    return this.#derivedPropResolver.getValues(kind, objects, name);
  }

  /** Like `conformValue`, but also checks that every ref in the value names an existing object. */
  validateValue(type: Type, rawValue: unknown, options: ConformOptions): Json {
    const value = conformValue(type, rawValue, options);
    this.assertRefsExist(type, value, options);
    return value;
  }

  assertRefsExist(type: Type, value: Json, options: ConformOptions): void {
    for (const { kind, id } of collectRefs(type, value)) {
      if (this.view.find(this.view.store.getTable(kind), id) !== undefined) continue;
      const field =
        type.type === "props" ? findFieldWithRef(type, value as JsonObject, kind, id) : undefined;
      throw new Halt(options.outcome, {
        code: "dangling-ref",
        message: `${options.subject}${field ? `: ${field}` : ""} refers to ${kind} ${formatValueForError(id)}, which does not exist.`,
        ...(field && { field }),
      });
    }
  }

  /**
   * Validates `returnValue` against the output type of `functionDefinition`, and returns it in
   * normalized form.
   */
  validateOutput(functionDefinition: FunctionDefinition, returnValue: unknown): Json {
    if (functionDefinition.output === undefined) return null;
    try {
      return this.validateValue(functionDefinition.output, returnValue, {
        subject: `The value of ${functionDefinition.name}`,
        outcome: "failed",
      });
    } catch (error) {
      throw error instanceof Halt ? error.withLocation({ file: functionDefinition.file }) : error;
    }
  }

  /**
   * Runs the pure Function `functionDefinition` as a workspace rule: limited by its declaration,
   * not by the caller.
   */
  runRule(
    functionDefinition: FunctionDefinition,
    input: Json,
    observer?: InvocationObserver,
  ): Json {
    const access = new PureInvocation(
      this,
      new Seam(undefined, getCapabilityDeclaration(functionDefinition)),
      functionDefinition.name,
      observer,
    );
    try {
      return this.validateOutput(
        functionDefinition,
        this.program.engine.runPure(functionDefinition, input, access),
      );
    } catch (error) {
      throw redactRuleError(error, this);
    }
  }

  #readClock(): string {
    if (this.#time === undefined) throw createNotInConfigError("the clock");
    return this.#time;
  }

  #createFunctionEvaluator(name: string): (self: VersionedObject) => Json {
    const functionDefinition = this.getFunction(name);
    const [inputName = "id"] = functionDefinition.input.keys();
    return (self) => this.runRule(functionDefinition, { [inputName]: self.id });
  }
}

export function getDeclaration<T>(
  label: string,
  name: string,
  declarations: ReadonlyMap<string, T>,
): T {
  const declaration = declarations.get(name);
  if (declaration !== undefined) return declaration;
  const message = `There is no ${label} ${name.slice(0, 200)}.`;
  throw new Halt("invalid", {
    code: "unknown-name",
    message,
    fix: suggestName(name, declarations.keys()),
  });
}

export function createNotInConfigError(featureName: string): Halt {
  return new Halt("denied", {
    code: "not-in-config",
    message: `A configuration must be deterministic, so it cannot use ${featureName}.`,
    fix: "Pass the value as an input.",
  });
}

function findFieldWithRef(
  type: Type & { type: "props" },
  value: JsonObject,
  kind: string,
  id: string,
): string | undefined {
  const containsRef = ([name, propType]: [string, Type]): boolean =>
    collectRefs(propType, value[name]).some((ref) => ref.kind === kind && ref.id === id);
  return [...type.props].find(containsRef)?.[0];
}
