import {
  getTypeFamily,
  getItemType,
  type Term,
  type TermByForm,
  type ValueType,
} from "../../kernel-sim";
import { isScalar } from "./narrowing";
import { emitFreshValue } from "./objects";
import {
  emitArrowFunction,
  emitCallExpression,
  createTsExpression,
  emitInfix,
  emitTemplateLiteral,
  emitArrayLiteral,
  emitLiteral,
  emitMethodCall,
  formatOperand,
  type TsExpression,
} from "./syntax";
import { UnconvertibleError, type EmitContext } from "./emit-context";

type BinaryTerm = TermByForm<"binary">;

export function emitBinary(context: EmitContext, term: BinaryTerm): TsExpression {
  const { operator, left, right } = term;
  switch (operator) {
    case "&&":
    case "||":
      return emitInfix(
        context.emitRequired(left, "boolean"),
        operator,
        context.emitRequired(right, "boolean"),
        operator,
      );
    case "==":
    case "!=":
      return emitEquality(context, left, operator, right);
    case "<":
    case "<=":
    case ">":
    case ">=": {
      const family = getSharedFamily(term);
      const emitOperand = (operandTerm: Term, otherTerm: Term): TsExpression =>
        emitNormalizedFloat(
          context,
          context.emitRequired(operandTerm, family),
          operandTerm,
          otherTerm,
        );
      return emitInfix(emitOperand(left, right), operator, emitOperand(right, left), "<");
    }
    case "in":
      return emitMembership(context, term);
    default:
      return emitArithmetic(context, term);
  }
}

function getSharedFamily(term: BinaryTerm): "number" | "string" | "boolean" | "list" {
  const family = [term.left, term.right]
    .map(({ type }) => getTypeFamily(type))
    .find((operandFamily) => operandFamily !== "any");
  if (family === "number" || family === "string" || family === "boolean" || family === "list")
    return family;
  throw new UnconvertibleError(term, "the types of both operands are unknown");
}

export function emitEquality(
  context: EmitContext,
  left: Term,
  operator: "==" | "!=",
  right: Term,
): TsExpression {
  const { file, narrowing } = context;
  if (!isScalar(left) && !isScalar(right)) {
    const areObjects = left.type.type === "object" && right.type.type === "object";
    const emitIdentityKey = (term: Term): TsExpression =>
      areObjects
        ? createTsExpression(
            `${formatOperand(context.emitTerm(term))}${term.type.optional ? "?" : ""}.id`,
          )
        : file.callHelper("getIdentityKey", emitFreshValue(context, term));
    return emitInfix(emitIdentityKey(left), `${operator}=`, emitIdentityKey(right), "===");
  }
  const leftExpression = emitNormalizedFloat(context, context.emitTerm(left), left, right);
  const rightExpression = emitNormalizedFloat(context, context.emitTerm(right), right, left);
  if (narrowing.tryStrictEquality([left, leftExpression], [right, rightExpression]))
    return emitInfix(leftExpression, `${operator}=`, rightExpression, "===");
  const equalityCall =
    rightExpression.text === "null"
      ? file.callHelper("isNull", leftExpression)
      : file.callHelper("same", leftExpression, rightExpression);
  return operator === "==" ? equalityCall : createTsExpression(`!${equalityCall.text}`, "!");
}

/** Rounds a computed number to 15 significant digits if it is compared with a decimal. */
function emitNormalizedFloat(
  { file }: EmitContext,
  value: TsExpression,
  term: Term,
  otherTerm: Term,
): TsExpression {
  const needsNormalization =
    otherTerm.type.type === "decimal" && term.type.type === "number" && term.form !== "literal";
  return needsNormalization ? file.callHelper("normalizeFloat", value) : value;
}

function emitMembership(context: EmitContext, term: BinaryTerm): TsExpression {
  const { left, right } = term;
  const { file } = context;
  if (right.type.type === "props")
    return file.callHelper("hasKey", context.emitRequired(right), context.emitTerm(left));
  if (right.type.type !== "list")
    throw new UnconvertibleError(
      term,
      "the right operand of `in` is not known to be a list or a map",
    );
  const type = getItemType(right.type);
  const listExpression = context.emitRequired(right);
  if (isScalar(left)) return file.callHelper("isIn", context.emitTerm(left), listExpression);
  const itemVariable = { ...right, name: file.allocateName("item"), type, slot: -1 };
  const itemTerm: Term = { ...right, form: "local", local: itemVariable, type };
  return emitMethodCall(
    listExpression,
    "some",
    emitArrowFunction(itemVariable.name, emitEquality(context, itemTerm, "==", left)),
  );
}

function emitArithmetic(context: EmitContext, term: BinaryTerm): TsExpression {
  const { operator, left, right, type } = term;
  const family = operator === "+" ? getSharedFamily(term) : "number";
  if (family === "list")
    return emitArrayLiteral([left, right].flatMap((listTerm) => emitListItems(context, listTerm)));
  if (family === "string") return emitTemplateLiteral(emitStringParts(context, term));
  const leftExpression = context.emitRequired(left, family);
  let rightExpression = context.emitRequired(right, family);
  const canBeZero = right.form !== "literal" || right.value === 0;
  if ((operator === "/" || operator === "%") && canBeZero)
    rightExpression = context.file.callHelper("requireNonZero", rightExpression);
  if (operator === "%" && type.type === "decimal")
    return context.file.callHelper(
      "getRemainder",
      leftExpression,
      rightExpression,
      emitLiteral(type.scale),
    );
  return emitRoundToScale(
    context,
    emitInfix(
      leftExpression,
      operator,
      rightExpression,
      operator === "+" || operator === "-" ? "+" : "*",
    ),
    type,
  );
}

function emitStringParts(context: EmitContext, term: Term): (string | TsExpression)[] {
  if (term.form === "literal") return [String(term.value)];
  if (term.form === "binary" && term.type.type === "string") {
    return [...emitStringParts(context, term.left), ...emitStringParts(context, term.right)];
  }
  const stringArgument =
    term.form === "call" && term.builtin.name === "string" ? term.args[0] : undefined;
  return [
    stringArgument ? context.emitRequired(stringArgument) : context.emitRequired(term, "string"),
  ];
}

function emitListItems(context: EmitContext, listTerm: Term): TsExpression[] {
  if (listTerm.form === "list") return listTerm.items.map((item) => context.emitTerm(item));
  return [createTsExpression(`...${formatOperand(context.emitRequired(listTerm, "list"))}`)];
}

/** Rounds `value` to its scale if `type` is a decimal, to remove floating-point error. */
export function emitRoundToScale(
  { file }: EmitContext,
  value: TsExpression,
  type: ValueType,
): TsExpression {
  return type.type === "decimal"
    ? emitCallExpression(file.importSdkName("round"), value, emitLiteral(type.scale))
    : value;
}
