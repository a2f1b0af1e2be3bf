import {
  ACT_NAMES,
  BOOLEAN_TYPE,
  compileExpression,
  compileTemplate,
  type Expression,
  type ValueType,
} from "../expression";
import type { Problem } from "../problem";
import { getOrInsertComputed } from "../get-or-insert-computed";
import type { Action, Definitions, Kind, Op, ExpressionSource, Template } from "./definitions";
import type { Fields, Type } from "./type";

type ScopeEntries = readonly (readonly [string, ValueType])[];

/** The type of a `mockError`. `null` means that the mock does not fail. */
export const MOCK_ERROR_TYPE: Type = {
  type: "props",
  optional: true,
  props: new Map<string, Type>([
    ["when", { type: "boolean", optional: true, default: true }],
    ["status", { type: "integer", min: 0, max: 599, default: 500 }],
    ["message", { type: "string", optional: true }],
    ["body", { type: "json", optional: true }],
  ]),
};

const TODAY_SCOPE: ScopeEntries = [["today", { type: "date" }]];

/** Compiles and caches the manifest's expressions, each in the scope of the key that holds it. */
export class RuleCompiler {
  static readonly #instances = new WeakMap<Definitions, RuleCompiler>();
  readonly #expressionCache = new Map<ExpressionSource | Template, Map<string, Expression>>();

  private constructor(private readonly definitions: Definitions) {}

  static getInstance(definitions: Definitions): RuleCompiler {
    return getOrInsertComputed(
      RuleCompiler.#instances,
      definitions,
      () => new RuleCompiler(definitions),
    );
  }

  compileDerivedProp(kind: Kind, expressionSource: ExpressionSource, type: Type): Expression {
    return this.#compileCached(
      expressionSource,
      kind.name,
      () => [...buildObjectScope(kind.name, "self"), ...TODAY_SCOPE],
      type,
    );
  }

  /**
   * Compiles a kind's `require` or `else`. It applies to every caller, so `principal` is not in
   * scope.
   */
  compileInvariant(kind: Kind, source: ExpressionSource | Template): Expression {
    return this.#compileCached(source, kind.name, () => [
      ...buildObjectScope(kind.name, "self"),
      ...TODAY_SCOPE,
    ]);
  }

  /** Compiles an Action's `require` or `else`. */
  compileValidation(action: Action, source: ExpressionSource | Template): Expression {
    return this.#compileCached(source, action.name, () => buildInputScope(action.input));
  }

  compileMock(op: Op, template: Template): Expression {
    return this.#compileCached(template, op.name, () => buildInputScope(op.input));
  }

  compileMockError(op: Op, template: Template): Expression {
    return this.#compileCached(template, op.name, () => buildInputScope(op.input), MOCK_ERROR_TYPE);
  }

  /**
   * Reports where `template` cannot match the output type of `op`. Undeclared fields are dropped at
   * run time, so they are not reported.
   */
  checkMockOutput(op: Op, template: Template): Problem[] {
    if (this.compileMock(op, template).problems.length > 0) return [];
    return this.#compileCached(
      template,
      `${op.name} output`,
      () => buildInputScope(op.input),
      op.output,
    )
      .problems.filter(({ code }) => code !== "unknown-field")
      .map((problem) => ({ ...problem, message: `The mock of ${op.name}: ${problem.message}` }));
  }

  /** Compiles a grant's `where` or `else`, with `self` or a driver op's `input` in scope. */
  compileGrant(capability: string, source: ExpressionSource | Template): Expression {
    return this.#compileCached(source, capability, () => {
      const op = this.definitions.ops.get(capability);
      if (op !== undefined) return buildInputScope(op.input);
      const [kind = "", operation] = capability.split(".");
      if (!this.definitions.kinds.has(kind)) return [...ACT_NAMES];
      const transitionNames =
        operation === "update" && "value" in source ? ["before", "after"] : [];
      return [...buildObjectScope(kind, "self", ...transitionNames), ...ACT_NAMES];
    });
  }

  /**
   * Compiles an update's `conditionSource` over `before` and `after`. Returns `undefined` for one
   * over `self`.
   */
  compileTransition(capability: string, conditionSource: ExpressionSource): Expression | undefined {
    if (this.compileGrant(capability, conditionSource).problems.length === 0) return undefined;
    const [kind = "", operation] = capability.split(".");
    if (operation !== "update" || !/\b(before|after)\b/.test(conditionSource.text))
      return undefined;
    const getScopeEntries = (): ScopeEntries => [
      ...buildObjectScope(kind, "before", "after"),
      ...ACT_NAMES,
    ];
    return this.#compileCached(conditionSource, `${capability} transition`, getScopeEntries);
  }

  #compileCached(
    source: ExpressionSource | Template,
    scopeKey: string,
    getScopeEntries: () => ScopeEntries,
    type?: Type,
  ): Expression {
    const expressionsByScope = getOrInsertComputed(this.#expressionCache, source, () => new Map());
    return getOrInsertComputed(expressionsByScope, scopeKey, () => {
      const scope = { kinds: this.definitions.kinds, names: new Map(getScopeEntries()) };
      if ("text" in source) return compileExpression(source, scope, type ?? BOOLEAN_TYPE);
      return compileTemplate(source, scope, type);
    });
  }
}

function buildObjectScope(kind: string, ...names: string[]): ScopeEntries {
  return names.map((name) => [name, { type: "object", kind }]);
}

function buildInputScope(props: Fields): ScopeEntries {
  return [["input", { type: "props", props }], ...ACT_NAMES];
}
