import type ts from "typescript";

/** The injected compiler: the `typescript` package in Node, or Monaco's copy in the page. */
export type TypeScript = typeof ts;

/** The options for checking user code, in tsconfig.json format. */
export const COMPILER_OPTIONS = {
  target: "ES2023",
  module: "ESNext",
  moduleResolution: "Bundler",
  moduleDetection: "force",
  allowImportingTsExtensions: true,
  // The guest strips the types of one file at a time.
  isolatedModules: true,
  strict: true,
  noUncheckedSideEffectImports: true,
  noLib: true,
  types: [],
  skipLibCheck: true,
  noEmit: true,
};

/** Converts `COMPILER_OPTIONS` to the format of the compiler API, which Monaco also uses. */
export function getCompilerOptions(ts: TypeScript): ts.CompilerOptions {
  return ts.convertCompilerOptionsFromJson(COMPILER_OPTIONS, "/").options;
}
