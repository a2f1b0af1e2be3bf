import { formatValueForError } from "../../json";
import { ObjectHandle, type ExpressionValue } from "../context";
import { ANY_TYPE, BOOLEAN_TYPE, INTEGER_TYPE, NUMBER_TYPE, STRING_TYPE } from "../value-type";
import { getValueFamily } from "../values";
import { ANY_PARAM, type Builtin } from "./builtin";
import { toSafeInteger } from "./numbers";

const INTEGER_PATTERN = /^[+-]?\d+$/;
const NUMBER_PATTERN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

function parseNumber(value: number | string, pattern: RegExp, typeDescription: string): number {
  if (typeof value === "number") return value;
  if (!pattern.test(value))
    throw new RangeError(`${formatValueForError(value)} is not ${typeDescription}.`);
  return INTEGER_PATTERN.test(value) ? toSafeInteger(Number(value)) : Number(value);
}

export const CONVERSION_BUILTINS: readonly Builtin[] = [
  {
    name: "string",
    style: "function",
    usage: "string(x)",
    description: "Converts a number or a boolean to a string.",
    params: [["string", "number", "boolean"]],
    inferType: () => STRING_TYPE,
    run: ([value]: [string | number | boolean]) => String(value),
  },
  {
    name: "int",
    style: "function",
    usage: "int(x)",
    description: "Truncates a number, or parses a string as an integer.",
    params: [["number", "string"]],
    inferType: () => INTEGER_TYPE,
    run: ([value]: [number | string]) =>
      toSafeInteger(Math.trunc(parseNumber(value, INTEGER_PATTERN, "an integer"))),
  },
  {
    name: "double",
    style: "function",
    usage: "double(x)",
    description: "Parses a string as a number.",
    params: [["number", "string"]],
    inferType: () => NUMBER_TYPE,
    run: ([value]: [number | string]) => parseNumber(value, NUMBER_PATTERN, "a number"),
  },
  {
    name: "bool",
    style: "function",
    usage: "bool(x)",
    description: "Parses a string as a boolean: true, t or 1; false, f or 0.",
    params: [["boolean", "string"]],
    inferType: () => BOOLEAN_TYPE,
    run([value]: [boolean | string]) {
      if (/^(true|t|1)$/i.test(String(value))) return true;
      if (/^(false|f|0)$/i.test(String(value))) return false;
      throw new RangeError(`${formatValueForError(value)} is not a boolean.`);
    },
  },
  {
    name: "dyn",
    style: "function",
    usage: "dyn(x)",
    description: "The same value, with its type checked only at run time.",
    params: [ANY_PARAM],
    inferType: () => ANY_TYPE,
    run: ([value]: [ExpressionValue]) => value,
  },
  {
    name: "type",
    style: "function",
    usage: "type(x)",
    description: "The type name: null, boolean, number, string, list, map, or an object's kind.",
    params: [ANY_PARAM],
    inferType: () => STRING_TYPE,
    run: ([value]: [ExpressionValue]) =>
      value instanceof ObjectHandle ? value.kind : getValueFamily(value),
  },
];
