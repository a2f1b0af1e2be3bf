export * from "./page-checker";
