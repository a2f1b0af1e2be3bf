import { toJson } from "../expression";
import type { Json } from "../json";
import { PreviousObjectState } from "../objects/grant-conditions";
import { redactRuleError } from "../objects/redact-error";
import { createNoSuchMemberError } from "../objects/authorized-reader";
import type { EvaluationContext } from "../objects/evaluation-context";
import { Halt } from "../problem";
import { getOrInsertComputed } from "../get-or-insert-computed";
import { conformValue } from "../schema/conform";
import type { DerivedProp, Kind } from "../schema/definitions";
import { MAX_DERIVED_DEPTH, MAX_PURE_DEPTH, type Derivation } from "../store/memo";
import type { VersionedObject } from "../store/versioned-object";

/** Divides by `MAX_PURE_DEPTH - 1`, as a pure Function may already be running at the first read. */
const FUNCTION_DEPTH_COST = Math.floor(MAX_DERIVED_DEPTH / (MAX_PURE_DEPTH - 1));

type DerivedPropEvaluator = (self: VersionedObject) => Json;

/**
 * Computes derived props for one `EvaluationContext`. The view's memo decides when to recompute.
 */
export class DerivedPropResolver {
  readonly #derivationsByKind = new Map<string, Map<string, Derivation>>();

  constructor(
    private readonly context: EvaluationContext,
    private readonly createFunctionEvaluator: (name: string) => DerivedPropEvaluator,
  ) {}

  getValue(object: VersionedObject, name: string): Json {
    const derivation = this.#getDerivation(object.kind, name);
    if (object instanceof PreviousObjectState)
      return this.#computePreviousValue(object, derivation);
    return this.context.view.memo.getValue(object, derivation);
  }

  getValues(kind: string, objects: readonly VersionedObject[], name: string): readonly Json[] {
    const { memo, store } = this.context.view;
    return memo.getValues(store.getTable(kind), objects, this.#getDerivation(kind, name));
  }

  #getDerivation(kind: string, name: string): Derivation {
    return (
      this.#derivationsByKind.get(kind)?.get(name) ??
      this.#createDerivation(this.context.getKind(kind), name)
    );
  }

  #createDerivation(kind: Kind, name: string): Derivation {
    const derivedProp = kind.derived.get(name);
    if (derivedProp === undefined)
      throw createNoSuchMemberError(kind.name, name, kind.derived.keys());
    const propIndex = [...kind.derived.keys()].indexOf(name);
    const derivation =
      "expr" in derivedProp
        ? {
            name,
            propIndex,
            depthCost: 1,
            computeValue: this.#createExpressionEvaluator(kind, derivedProp),
          }
        : {
            name,
            propIndex,
            depthCost: FUNCTION_DEPTH_COST,
            computeValue: this.createFunctionEvaluator(derivedProp.function),
          };
    getOrInsertComputed(this.#derivationsByKind, kind.name, () => new Map()).set(name, derivation);
    return derivation;
  }

  #createExpressionEvaluator(
    kind: Kind,
    { name, type, expr }: Extract<DerivedProp, { expr: object }>,
  ): DerivedPropEvaluator {
    const { context } = this;
    const { unrestrictedContext, limits } = context;
    const expression = context.rules.compileDerivedProp(kind, expr, type);
    const options = {
      subject: `The derived prop ${kind.name}.${name}`,
      outcome: "failed",
    } as const;
    return (self) => {
      try {
        const value = expression.evaluate({ self }, unrestrictedContext);
        return conformValue(type, toJson(value, unrestrictedContext.objects, limits), options);
      } catch (error) {
        throw redactRuleError(
          error instanceof Halt ? error.withLocation(expr.location) : error,
          context,
        );
      }
    };
  }

  /** A Function looks up its object by id, so the previous `row` is staged again while it runs. */
  #computePreviousValue({ currentObject, row }: PreviousObjectState, derivation: Derivation): Json {
    const { view } = this.context;
    const table = view.store.getTable(currentObject.kind);
    const currentRow = view.getRow(currentObject);
    view.stageRow(table, currentObject.id, row);
    const value = view.memo.getValue(currentObject, derivation);
    view.stageRow(table, currentObject.id, currentRow);
    return value;
  }
}
