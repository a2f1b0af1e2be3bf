export { findUnusedName } from "../naming";
export { parseStepPath } from "../recipe";
export { getYamlValue, type YamlPath } from "./yaml/document";
export {
  insertYamlItem,
  removeYamlValue,
  renameYamlKey,
  setYamlValues,
  setYamlValue,
} from "./yaml/edit";
export { toYaml } from "./yaml/render";
export * from "./history";
export * from "./lines";
export * from "./outline";
export * from "./steps";
export * from "./match-steps";
export * from "./names";
export * from "./new-step";
