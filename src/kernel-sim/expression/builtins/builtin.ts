import type { ExpressionValue } from "../context";
import type { EvaluationFrame } from "../run/evaluation-frame";
import type { ValueType } from "../scope";
import { canBeFamily, type TypeFamily } from "../value-type";

/** The checker's static information about an argument. */
export interface BuiltinArgument {
  readonly type: ValueType;
  /** A primitive only if the argument is a literal. */
  readonly value?: unknown;
}

/** A function or a method of the expression language. A method's receiver is its first argument. */
export interface Builtin {
  readonly name: string;
  readonly style: "function" | "method" | "both";
  readonly usage: string;
  readonly description: string;
  /** The allowed type families of each argument, checked statically and again at run time. */
  readonly params: readonly (readonly TypeFamily[])[];
  /** The number of required arguments. Default: `params.length`. */
  readonly requiredCount?: number;
  /** The allowed type families of the items of the first argument, which is a list. */
  readonly itemFamilies?: readonly TypeFamily[];
  inferType(args: readonly BuiltinArgument[]): ValueType;
  /** @throws {RangeError} If the result is undefined for `args`. */
  run(args: never, frame: EvaluationFrame, type: ValueType): ExpressionValue;
}

export const STRING_PARAM: readonly TypeFamily[] = ["string"];
export const NUMBER_PARAM: readonly TypeFamily[] = ["number"];
export const LIST_PARAM: readonly TypeFamily[] = ["list"];
export const ANY_PARAM: readonly TypeFamily[] = ["any"];

export function acceptsType(families: readonly TypeFamily[], type: ValueType): boolean {
  return families === ANY_PARAM || canBeFamily(type, ...families);
}
