import type { ASTNode } from "@marcbachmann/cel-js";
import { Halt, suggestName } from "../../problem";
import { BUILTINS } from "../builtins";
import { acceptsType, type Builtin } from "../builtins/builtin";
import { MACROS, type Macro } from "../builtins/macros";
import { compileMatcher } from "../matcher";
import { formatExcerpt, type Span } from "../span";
import {
  ANY_TYPE,
  BOOLEAN_TYPE,
  describeValueType,
  FAMILY_LABELS,
  getItemType,
  createListType,
  canBeFamily,
  STRING_TYPE,
} from "../value-type";
import { createTerm, type CheckContext } from "./check-context";
import type { Term } from "./term";

/** Fix hints for function names from other languages. */
const FOREIGN_NAME_HINTS: ReadonlyMap<string, string> = new Map([
  ["some", "Use exists(x, test)."],
  ["every", "Use all(x, test)."],
  ["includes", "Use x in list, or text.contains(part)."],
  ["count", "Use size(…)."],
  ["len", "Use size(…)."],
  ["length", "Use size(…)."],
  ["toString", "Use string(…)."],
  ["toFixed", "Use fixed(x, digits)."],
  ["toLowerCase", "Use lowerAscii()."],
  ["toUpperCase", "Use upperAscii()."],
  ["first", "Use list[0]."],
  ["duration", "Dates are strings: use addDays(date, n) and daysBetween(from, to)."],
]);

export function checkFunctionCall(
  context: CheckContext,
  span: Span,
  name: string,
  argumentNodes: ASTNode[],
): Term {
  const args = argumentNodes.map((node) => context.checkNode(node));
  const nameSpan = { start: span.start, end: span.start + name.length };
  if (name !== "has") return checkBuiltin(context, span, nameSpan, "function", name, args);
  const [memberTerm] = args;
  if (
    args.length === 1 &&
    memberTerm &&
    ["member", "follow", "invalid"].includes(memberTerm.form)
  ) {
    return createTerm(span, BOOLEAN_TYPE, { form: "has", member: memberTerm });
  }
  const problem = {
    code: "bad-arguments",
    message: "has requires exactly one argument, a member access.",
    fix: "Write has(x.name).",
  };
  return context.reportProblem(span, problem, ...args);
}

export function checkMethodCall(context: CheckContext, node: ASTNode & { op: "rcall" }): Term {
  const [name, target, argumentNodes] = node.args;
  const [firstArg, secondArg, thirdArg] = argumentNodes;
  const isBind = name === "bind" && target.op === "id" && target.args === "cel";
  if (isBind && firstArg?.op === "id" && secondArg && thirdArg && argumentNodes.length === 3) {
    const value = context.checkNode(secondArg);
    return context.withLocal(firstArg, value.type, (localVariable) => {
      const body = context.checkNode(thirdArg);
      return createTerm(node, body.type, { form: "bind", local: localVariable, value, body });
    });
  }
  const receiver = context.checkNode(target);
  const macro = MACROS.get(name);
  if (macro) return checkLoop(context, node, macro, receiver, argumentNodes);
  // Skip the arguments of a misspelled macro: its loop variable would be reported as unknown.
  const mayBeMacro = !BUILTINS.has(name) && firstArg?.op === "id" && secondArg !== undefined;
  const args = mayBeMacro ? [] : argumentNodes.map((argNode) => context.checkNode(argNode));
  if (receiver.form === "kind" && (name === "get" || name === "find") && args.length === 1) {
    const { kind } = receiver;
    const id = context.expectType(args[0]!, STRING_TYPE);
    const type = { type: "object", kind, optional: name === "find" } as const;
    return createTerm(node, type, { form: "lookup", kind, method: name, id });
  }
  const nameOffset = context.text.indexOf(name, target.end);
  const nameSpan = { start: nameOffset, end: nameOffset + name.length };
  return checkBuiltin(context, node, nameSpan, "method", name, [receiver, ...args]);
}

function checkLoop(
  context: CheckContext,
  span: Span,
  macro: Macro,
  collectionTerm: Term,
  argumentNodes: ASTNode[],
): Term {
  const [variableNode, ...bodyNodes] = argumentNodes;
  const hasFilter = macro.name === "map" && bodyNodes.length === 2;
  if (variableNode?.op !== "id" || (bodyNodes.length !== 1 && !hasFilter)) {
    const message = `${macro.name} requires a loop variable and an expression.`;
    return context.reportProblem(
      span,
      { code: "bad-arguments", message, fix: `Write ${macro.usage}.` },
      collectionTerm,
    );
  }
  if (!canBeFamily(collectionTerm.type, "map"))
    context.expectType(collectionTerm, createListType(ANY_TYPE));
  const itemType =
    collectionTerm.type.type === "props" ? STRING_TYPE : getItemType(collectionTerm.type);
  return context.withLocal(variableNode, itemType, (localVariable) => {
    const buildLoopTerm = (loopMacro: Macro, rangeTerm: Term, node: ASTNode): Term => {
      const body = context.checkNode(node);
      if (loopMacro.bodyRole === "test") context.expectType(body, BOOLEAN_TYPE);
      if (
        loopMacro.bodyRole === "order" &&
        !canBeFamily(body.type, "number", "string", "boolean")
      ) {
        const message = `A list cannot be sorted by ${describeValueType(body.type)}.`;
        context.reportProblem(body, {
          code: "type-mismatch",
          message,
          fix: "Sort by a number or a string.",
        });
      }
      const type = loopMacro.inferType(itemType, body.type);
      return createTerm(span, type, {
        form: "loop",
        macro: loopMacro,
        range: rangeTerm,
        local: localVariable,
        body,
      });
    };
    const rangeTerm = hasFilter
      ? buildLoopTerm(MACROS.get("filter")!, collectionTerm, bodyNodes[0]!)
      : collectionTerm;
    return buildLoopTerm(macro, rangeTerm, bodyNodes.at(-1)!);
  });
}

function checkBuiltin(
  context: CheckContext,
  span: Span,
  nameSpan: Span,
  callStyle: "function" | "method",
  name: string,
  args: Term[],
): Term {
  const builtin = BUILTINS.get(name);
  if (builtin === undefined || (builtin.style !== callStyle && builtin.style !== "both")) {
    const usage = (builtin ?? MACROS.get(name))?.usage;
    const names = [...BUILTINS.keys(), ...MACROS.keys()];
    const fix = usage
      ? `Write ${usage}.`
      : (FOREIGN_NAME_HINTS.get(name) ?? suggestName(name, names));
    const message = `Unknown ${callStyle} \`${name}\`.`;
    return context.reportProblem(nameSpan, { code: "unknown-function", message, fix }, ...args);
  }
  const { params, requiredCount = params.length, usage } = builtin;
  if (args.length < requiredCount || args.length > params.length) {
    const message = `${name} has too ${args.length < requiredCount ? "few" : "many"} arguments.`;
    return context.reportProblem(
      span,
      { code: "bad-arguments", message, fix: `Write ${usage}.` },
      ...args,
    );
  }
  checkArguments(context, builtin, args);
  return createTerm(span, builtin.inferType(args), { form: "call", builtin, args });
}

function checkArguments(context: CheckContext, builtin: Builtin, args: readonly Term[]): void {
  const { name, params, itemFamilies, usage } = builtin;
  for (const [index, arg] of args.entries()) {
    const families = params[index]!;
    const hasValidItems =
      index > 0 || itemFamilies === undefined || acceptsType(itemFamilies, getItemType(arg.type));
    if (acceptsType(families, arg.type) && hasValidItems) continue;
    const expectedFamilies = hasValidItems ? families : itemFamilies;
    const expectedLabel = expectedFamilies.map((family) => FAMILY_LABELS[family]).join(" or ");
    const messagePrefix = `${formatExcerpt(context.text, arg)} has type ${describeValueType(arg.type)}`;
    const message = `${messagePrefix}, but ${name} expects ${hasValidItems ? "" : "each item to be "}${expectedLabel}.`;
    const fix = hasValidItems ? `Write ${usage}.` : `Map the items first: .map(x, …).${name}().`;
    context.reportProblem(arg, { code: "type-mismatch", message, fix });
  }
  const pattern = name === "matches" ? args[1] : undefined;
  if (pattern?.form !== "literal" || typeof pattern.value !== "string") return;
  try {
    compileMatcher(pattern.value);
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    for (const problem of error.problems) context.reportProblem(pattern, problem);
  }
}
