import { fixed, round } from "../helpers";
import type { ValueType } from "../scope";
import {
  INTEGER_TYPE,
  getItemType,
  NUMBER_TYPE,
  toNullableType,
  getScale,
  STRING_TYPE,
} from "../value-type";
import { LIST_PARAM, NUMBER_PARAM, type Builtin, type BuiltinArgument } from "./builtin";

type NumberList = readonly number[] | Float64Array;

/** Below this bound, integer counts of a decimal's smallest unit add without rounding. */
export const MAX_EXACT_UNITS = 2 ** 52;

export function toSafeInteger(value: number): number {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value + 0;
  throw new RangeError("The result is outside the safe integer range.");
}

function sumNumbers(numbers: NumberList, type: ValueType): number {
  const scale = getScale(type);
  let runningTotal = 0;
  if (scale === undefined) {
    for (let index = 0; index < numbers.length; index++) runningTotal += numbers[index]!;
    return runningTotal;
  }
  const scaleFactor = 10 ** scale;
  let overflowUnits = 0n;
  for (let index = 0; index < numbers.length; index++) {
    const minorUnits = Math.round(numbers[index]! * scaleFactor);
    if (Math.abs(runningTotal) + Math.abs(minorUnits) < MAX_EXACT_UNITS) runningTotal += minorUnits;
    else overflowUnits += BigInt(minorUnits);
  }
  const exactTotal =
    overflowUnits === 0n
      ? runningTotal / scaleFactor
      : Number(`${overflowUnits + BigInt(runningTotal)}e-${scale}`);
  return type.type === "integer" ? toSafeInteger(exactTotal) : exactTotal;
}

function toBaseNumberType(type: ValueType): ValueType {
  if (type.type === "decimal") return { type: "decimal", scale: type.scale };
  return type.type === "integer" ? INTEGER_TYPE : NUMBER_TYPE;
}

/** `round` with a literal `digits` returns a decimal, so that sums of its results are exact. */
function inferRoundType([, digitsArgument]: readonly BuiltinArgument[]): ValueType {
  if (digitsArgument === undefined) return INTEGER_TYPE;
  if (typeof digitsArgument.value !== "number" || digitsArgument.value > 15) return NUMBER_TYPE;
  return digitsArgument.value > 0 ? { type: "decimal", scale: digitsArgument.value } : INTEGER_TYPE;
}

const createRoundingBuiltin = (name: "floor" | "ceil", description: string): Builtin => ({
  name,
  style: "function",
  usage: `${name}(x)`,
  description,
  params: [NUMBER_PARAM],
  inferType: () => INTEGER_TYPE,
  run: ([value]: [number]) => toSafeInteger(Math[name](value)),
});

export const NUMBER_BUILTINS: readonly Builtin[] = [
  {
    name: "sum",
    style: "method",
    usage: "list.sum()",
    description: "The total; 0 for an empty list. Exact for decimals.",
    params: [LIST_PARAM],
    itemFamilies: NUMBER_PARAM,
    inferType: ([listArgument]) => toBaseNumberType(getItemType(listArgument!.type)),
    run: ([numbers]: [NumberList], _, type) => sumNumbers(numbers, type),
  },
  {
    name: "avg",
    style: "method",
    usage: "list.avg()",
    description: "The mean; null for an empty list.",
    params: [LIST_PARAM],
    itemFamilies: NUMBER_PARAM,
    inferType: () => toNullableType(NUMBER_TYPE),
    run: ([numbers]: [NumberList]) =>
      numbers.length === 0 ? null : sumNumbers(numbers, NUMBER_TYPE) / numbers.length,
  },
  {
    name: "round",
    style: "function",
    usage: "round(x, digits)",
    description: "Rounds the number's decimal representation, half away from zero.",
    params: [NUMBER_PARAM, NUMBER_PARAM],
    requiredCount: 1,
    inferType: inferRoundType,
    run: ([value, decimalPlaces]: [number, number?]) => round(value, decimalPlaces),
  },
  {
    name: "fixed",
    style: "function",
    usage: "fixed(x, digits)",
    description: "Formats the number with exactly that many decimal digits.",
    params: [NUMBER_PARAM, NUMBER_PARAM],
    inferType: () => STRING_TYPE,
    run: ([value, decimalPlaces]: [number, number]) => fixed(value, decimalPlaces),
  },
  {
    name: "abs",
    style: "function",
    usage: "abs(x)",
    description: "The absolute value.",
    params: [NUMBER_PARAM],
    inferType: ([numberArgument]) => toBaseNumberType(numberArgument!.type),
    run: ([value]: [number]) => Math.abs(value),
  },
  createRoundingBuiltin("floor", "Rounds down to an integer."),
  createRoundingBuiltin("ceil", "Rounds up to an integer."),
];
