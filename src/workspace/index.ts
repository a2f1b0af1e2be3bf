export * from "./data/read-data";
export * from "./files";
export * from "./load";
export { MANIFEST_KEYS } from "./manifest/grammar";
export { listDataFiles } from "./manifest/read-manifest";
export type { WorkspaceTest } from "./test-file";
export { readYaml } from "./yaml/read-yaml";
