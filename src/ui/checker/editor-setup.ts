import {
  getCompilerOptions,
  buildStandardLibrary,
  type ReadLib,
  type TypeScript,
} from "../../languages/typescript";

/**
 * The compiler options and library that make Monaco offer exactly the names the checker accepts.
 */
export interface EditorSetup {
  readonly options: object;
  readonly library: string;
}

export function buildEditorSetup(ts: TypeScript, readLib: ReadLib): EditorSetup {
  return { options: getCompilerOptions(ts), library: buildStandardLibrary(readLib) };
}
