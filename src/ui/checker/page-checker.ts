import { wrap, type Remote } from "comlink";
import { DEFAULT_LIMITS, Halt, type Definitions } from "../../kernel-sim";
import type { Files } from "../../workspace";
import {
  TypeChecker,
  type CodeRename,
  type Compiler,
  type CompilerWorker,
} from "../../languages/typescript";
import { TYPESCRIPT_LANGUAGE } from "../../languages";
import type { EditorSetup } from "./editor-setup";
import TypeScriptWorker from "./typescript.worker?worker";

export function startTypeScriptWorker(name: "checker" | "editor"): Worker {
  return new TypeScriptWorker({ name });
}

function startCompiler(): CompilerWorker {
  const worker = startTypeScriptWorker("checker");
  const loadFailure = new Promise<never>((_, reject) => {
    const message = "The type checker could not be loaded.";
    const fix = "Check the connection, and try again.";
    worker.onerror = () => reject(new Halt("failed", { code: "checker-failed", message, fix }));
  });
  return {
    compiler: wrap<Compiler>(worker),
    failure: loadFailure,
    terminate: () => worker.terminate(),
  };
}

export const createTypeChecker = (): TypeChecker => new TypeChecker(startCompiler);

/** The page's shared type checker. It loads TypeScript on first use. */
export const typeChecker = createTypeChecker();

/**
 * Applies a `codeRename` that needs type information, and returns the changed modules.
 * `definitions` and `files` are from before the rename. TypeScript is loaded only if a module
 * contains `codeRename.from`.
 */
export async function renameInCode(
  { definitions, files }: { readonly definitions: Definitions; readonly files: Files },
  codeRename: CodeRename,
): Promise<Files> {
  if (
    ![...files].some(
      ([path, text]) => TYPESCRIPT_LANGUAGE.isModulePath(path) && text.includes(codeRename.from),
    )
  )
    return new Map();
  const project = TYPESCRIPT_LANGUAGE.buildProject(definitions, files);
  return typeChecker.run((compiler) => compiler.renameInCode(project, codeRename), DEFAULT_LIMITS);
}

export function loadEditorSetup(): Promise<EditorSetup> {
  type EditorSetupProvider = Remote<{ getEditorSetup(): EditorSetup }>;
  return typeChecker.run(
    (compiler) => (compiler as unknown as EditorSetupProvider).getEditorSetup(),
    DEFAULT_LIMITS,
  );
}
