import { getTypeFamily, getItemType, type Term, type TermByForm } from "../../kernel-sim";
import { emitSysCall, emitFreshValue } from "./objects";
import { emitRoundToScale } from "./operators";
import {
  emitArrowFunction,
  emitCallExpression,
  emitCast,
  emitConditional,
  createTsExpression,
  emitInfix,
  emitLiteral,
  emitMethodCall,
  formatOperand,
  type TsExpression,
} from "./syntax";
import { UnconvertibleError, type EmitContext } from "./emit-context";

const DATE_GETTERS: Readonly<Record<string, string>> = {
  getFullYear: "getUTCFullYear",
  getMonth: "getUTCMonth",
  getDate: "getUTCDate",
  getDayOfWeek: "getUTCDay",
  getHours: "getUTCHours",
  getMinutes: "getUTCMinutes",
  getSeconds: "getUTCSeconds",
};

/** Syntax that RE2 and JavaScript interpret differently. */
const RE2_ONLY_SYNTAX = /\\[sSpPAzQC]|\(\?[^:]|\[\[:/;

export function emitCall(context: EmitContext, term: TermByForm<"call">): TsExpression {
  const { file } = context;
  const { name, params } = term.builtin;
  const firstTerm = term.args[0]!;
  const emitArgument = (argument: Term, index: number): TsExpression => {
    const [family, ...otherFamilies] = params[index]!;
    if (argument.type.type !== "json") return context.emitRequired(argument);
    if (
      otherFamilies.length === 0 &&
      (family === "number" || family === "string" || family === "list")
    )
      return context.emitRequired(argument, family);
    if (name === "string" || name === "bool") return context.emitTerm(argument);
    throw new UnconvertibleError(
      argument,
      `the behavior of ${name} depends on its type, which is unknown`,
    );
  };
  if (name === "dyn") return emitCast(emitFreshValue(context, firstTerm), "unknown");
  if (name === "type") return emitTypeName(context, firstTerm);
  if (name === "size" && firstTerm.form === "kind")
    return emitSysCall(context, firstTerm.kind, "count");
  const args = term.args.map(emitArgument);
  const [firstArg, ...remainingArgs] = args as [TsExpression, ...TsExpression[]];
  const emitCheckedItems = (family: "asNumber" | "asString" | undefined): TsExpression => {
    const itemType = getItemType(firstTerm.type);
    if (itemType.type === "json" && family === undefined)
      throw new UnconvertibleError(firstTerm, "its item type is unknown");
    const guardName =
      itemType.type === "json" ? family : itemType.optional ? "requireValue" : undefined;
    return guardName
      ? emitMethodCall(
          firstArg,
          "map",
          emitArrowFunction("item", file.callHelper(guardName, createTsExpression("item"))),
        )
      : firstArg;
  };
  const isString = getTypeFamily(firstTerm.type) === "string";

  switch (name) {
    case "size":
      if (firstTerm.type.type === "props")
        return createTsExpression(`Object.keys(${firstArg.text}).length`);
      return createTsExpression(
        isString ? `[...${formatOperand(firstArg)}].length` : `${formatOperand(firstArg)}.length`,
      );
    case "sum":
      return emitRoundToScale(
        context,
        file.callHelper(name, emitCheckedItems("asNumber")),
        term.type,
      );
    case "avg":
      return file.callHelper(name, emitCheckedItems("asNumber"));
    case "min":
    case "max":
      return file.callHelper(name, emitCheckedItems(undefined));
    case "sort":
      return file.callHelper(
        "sortBy",
        emitCheckedItems(undefined),
        createTsExpression("(item) => item"),
      );
    case "distinct":
      return file.callHelper(
        name,
        firstTerm.type.type === "list" && !firstTerm.type.optional
          ? emitFreshValue(context, firstTerm)
          : firstArg,
      );
    case "flatten":
      return emitMethodCall(firstArg, "flat");
    case "reverse":
      return emitMethodCall(firstArg, "toReversed");
    case "take":
      return emitMethodCall(firstArg, "slice", emitLiteral(0), ...remainingArgs);
    case "join":
      return emitMethodCall(
        getItemType(firstTerm.type).optional ? emitCheckedItems(undefined) : firstArg,
        name,
        remainingArgs[0] ?? emitLiteral(""),
      );
    case "round":
    case "fixed":
    case "daysBetween":
    case "addDays":
      return emitCallExpression(file.importSdkName(name), ...args);
    case "abs":
    case "floor":
    case "ceil":
      return emitCallExpression(`Math.${name}`, firstArg);
    case "contains":
      return emitMethodCall(firstArg, "includes", ...remainingArgs);
    case "startsWith":
    case "endsWith":
    case "trim":
      return emitMethodCall(firstArg, name, ...remainingArgs);
    case "split":
      // With an empty separator, JavaScript's `split` separates surrogate pairs.
      return isNonEmptyLiteral(term.args[1])
        ? emitMethodCall(firstArg, name, ...remainingArgs)
        : file.callHelper(name, ...args);
    case "replace":
      return emitMethodCall(
        firstArg,
        "replaceAll",
        remainingArgs[0]!,
        emitArrowFunction("", remainingArgs[1]!),
      );
    case "indexOf":
    case "lastIndexOf":
      return file.callHelper("findSubstring", firstArg, emitLiteral(name), ...remainingArgs);
    case "lowerAscii":
      return emitMethodCall(
        firstArg,
        "replace",
        createTsExpression("/[A-Z]/g"),
        createTsExpression("(letter) => letter.toLowerCase()"),
      );
    case "upperAscii":
      return emitMethodCall(
        firstArg,
        "replace",
        createTsExpression("/[a-z]/g"),
        createTsExpression("(letter) => letter.toUpperCase()"),
      );
    case "substring":
      return file.callHelper(name, ...args);
    case "charAt":
      return createTsExpression(
        `[...${file.callHelper("substring", ...args).text}][0] ?? ""`,
        "??",
      );
    case "matches":
      return emitMethodCall(emitRegExp(term.args[1]!), "test", firstArg);
    case "string":
      return isString ? firstArg : emitCallExpression("String", firstArg);
    case "bool":
      return firstTerm.type.type === "boolean"
        ? firstArg
        : file.callHelper(
            "parseBoolean",
            isString ? firstArg : emitCallExpression("String", firstArg),
          );
    case "double":
      return isString ? file.callHelper("parseNumber", firstArg) : firstArg;
    case "int":
      return emitCallExpression(
        "Math.trunc",
        isString ? file.callHelper("parseNumber", firstArg) : firstArg,
      );
    case "timestamp":
      return emitMethodCall(emitCallExpression("new Date", firstArg), "toISOString");
    case "date":
      return emitMethodCall(
        emitMethodCall(emitCallExpression("new Date", firstArg), "toISOString"),
        "slice",
        emitLiteral(0),
        emitLiteral(10),
      );
    case "getDayOfMonth":
      return emitInfix(
        emitMethodCall(emitCallExpression("new Date", firstArg), "getUTCDate"),
        "-",
        emitLiteral(1),
        "+",
      );
    default:
      if (Object.hasOwn(DATE_GETTERS, name))
        return emitMethodCall(emitCallExpression("new Date", firstArg), DATE_GETTERS[name]!);
      throw new UnconvertibleError(term, `${name} has no exact TypeScript equivalent`);
  }
}

function isNonEmptyLiteral(term: Term | undefined): boolean {
  return term?.form === "literal" && term.value !== "";
}

function emitTypeName(context: EmitContext, operand: Term): TsExpression {
  const { type } = operand;
  if (type.type === "json") throw new UnconvertibleError(operand, "its type is unknown");
  const name = emitLiteral(type.type === "object" ? type.kind : getTypeFamily(type));
  if (!type.optional) return name;
  return emitConditional(
    context.file.callHelper("isNull", context.emitTerm(operand)),
    emitLiteral("null"),
    name,
  );
}

function emitRegExp(pattern: Term): TsExpression {
  const error = new UnconvertibleError(
    pattern,
    "a JavaScript RegExp may match differently from this RE2 pattern",
  );
  if (
    pattern.form !== "literal" ||
    typeof pattern.value !== "string" ||
    RE2_ONLY_SYNTAX.test(pattern.value)
  )
    throw error;
  // In RE2, `.` excludes only the line feed.
  const source = pattern.value.replaceAll(/\\.|\[(?:\\.|[^\\\]])*\]|\./g, (token) =>
    token === "." ? "[^\\n]" : token,
  );
  try {
    return createTsExpression(String(new RegExp(source, "u")));
  } catch {
    throw error;
  }
}
