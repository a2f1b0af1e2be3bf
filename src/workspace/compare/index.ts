export { compareAuthority, type AuthorityChange } from "./authority";
export { compareDefinitions, type DefinitionChange } from "./definitions";
export type { ComparedVersion } from "./version";
