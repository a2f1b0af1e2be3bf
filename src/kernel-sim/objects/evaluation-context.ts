import type { Caller } from "../authority/seam";
import type { Expression, ExpressionContext, ExpressionValue } from "../expression";
import type { Json } from "../json";
import type { Limits } from "../limits";
import type { Definitions, Grant, Kind } from "../schema/definitions";
import type { RuleCompiler } from "../schema/rule-compiler";
import type { VersionedObject } from "../store/versioned-object";
import type { StoreView } from "../store/view";
import { redactRuleError } from "./redact-error";
import { ReadPolicy } from "./read-policy";

/** The state shared within one Act or one query. */
export interface EvaluationContext {
  readonly definitions: Definitions;
  readonly rules: RuleCompiler;
  readonly view: StoreView;
  readonly limits: Limits;
  readonly caller: Caller;
  /** The context for workspace rules, which read every object regardless of the caller. */
  readonly unrestrictedContext: ExpressionContext;
  /**
   * Returns the current definition of a kind. The store's copy is current only in its stored props.
   */
  getKind(name: string): Kind;
  /**
   * Returns what the caller's grants and ceiling allow it to read, for redacting errors and
   * records.
   */
  getCallerReadPolicy(kind: string): ReadPolicy;
  getDerivedValue(object: VersionedObject, name: string): Json;
  getDerivedValues(
    kind: string,
    objects: readonly VersionedObject[],
    name: string,
  ): readonly Json[];
  getCurrentTime(): string;
  getCurrentDate(): string;
}

/** Evaluates a workspace rule with unrestricted reads, and redacts any error for the caller. */
export function evaluateRule(
  context: EvaluationContext,
  rule: Expression,
  bindings: Record<string, ExpressionValue>,
): ExpressionValue {
  bindings.principal = context.caller.authority.principal;
  try {
    return rule.evaluate(bindings, context.unrestrictedContext);
  } catch (error) {
    throw redactRuleError(error, context);
  }
}

/**
 * Returns the policy that read `grants` on `kind` give, with each `where` evaluated in `context`.
 */
export function createReadPolicy(
  context: EvaluationContext,
  kind: string,
  grants: readonly Grant[],
): ReadPolicy {
  return new ReadPolicy(
    grants,
    (condition, self) =>
      evaluateRule(context, context.rules.compileGrant(`${kind}.read`, condition), { self }) ===
      true,
  );
}
