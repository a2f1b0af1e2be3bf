export { getMembers, type TypeMember } from "./check/members";
export { isIdentifier } from "./check/parse";
export {
  getChildTerms,
  collectTerms,
  type LocalVariable,
  type BinaryOperator,
  type Term,
  type TermByForm,
} from "./check/term";
export * from "./context";
export * from "./editing/completion";
export * from "./editing/references";
export * from "./expression";
export * from "./helpers";
export * from "./matcher";
export * from "./scope";
export * from "./template";
export { ANY_TYPE, BOOLEAN_TYPE, INTEGER_TYPE, STRING_TYPE } from "./value-type";
export { describeValueType, getTypeFamily, getItemType, toNullableType } from "./value-type";
export { describeValue, isValueList, toJson } from "./values";
export { formatExcerpt } from "./span";
