export * from "./entries";
export { Explorer } from "./explorer";
export { SECTIONS } from "./sections";
