export { JSON_SCHEMAS } from "../../../workspace/json-schema";
export { getYamlCompletions } from "./completion";
export { findYamlCursor } from "./cursor";
