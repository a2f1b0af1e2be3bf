import "./fields.css";

export { DataTree } from "./scope/data-tree";
export { ExpressionField, ExpressionInput } from "./expression-field";
export { FieldsEditor, TypeField } from "./type-field";
export { NameField, assertNameAvailable } from "./name-field";
export { TemplateField } from "./template-field";
export { HighlightedCode } from "./highlighted-code";
export { toLongForm, lowercaseFirstLetter, toShortForm } from "./raw-type";
