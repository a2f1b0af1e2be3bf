import {
  getExpressionText,
  isList,
  isObject,
  unescapeTemplateString,
  type Json,
} from "../../../kernel-sim";
import { toStringLiteral } from "./scope/data-choices";

/** Converts a raw template value to an equivalent expression. */
export function toExpression(value: Json | undefined): string {
  if (value === undefined || value === "") return "";
  if (typeof value === "string")
    return getExpressionText(value) ?? toStringLiteral(unescapeTemplateString(value));
  const toMemberExpression = (member: Json): string => toExpression(member) || "''";
  if (isList(value)) return `[${value.map(toMemberExpression).join(", ")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, entryValue]) => `${toStringLiteral(key)}: ${toMemberExpression(entryValue)}`)
    .join(", ")}}`;
}

/**
 * Converts a number, boolean or plain string literal to a template value; otherwise `undefined`.
 */
export function parseLiteralExpression(expression: string): Json | undefined {
  if (/^(-?\d{1,15}(\.\d+)?|true|false)$/.test(expression))
    return JSON.parse(expression.replace(/^(-?)0+(?=\d)/, "$1")) as Json;
  return /^'([^'\\]*)'$/.exec(expression)?.[1]?.replace(/^=/, "==");
}
