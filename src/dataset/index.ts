export { adaptDataset, listLaterNames } from "./adapt";
export * from "./checkpoint";
export { createOverrideProblem } from "./conflicts";
export { conformRow } from "./conform-row";
export * from "./data-change";
export * from "./data-schema";
export * from "./dataset";
export * from "./merge";
export { createEditRenamer, hideReusedNames, type Layout } from "./renames";
