// This script runs in two workers: "editor" serves Monaco's completion and hover, and "checker"
// serves type checks. TypeScript is thus downloaded once, and terminating a hung check does not
// affect the editor.
import { expose } from "comlink";
import { libFileMap, ts } from "monaco-editor/languages/features/typescript/ts.worker";
import { createCompiler } from "../../languages/typescript";
import { buildEditorSetup } from "./editor-setup";

if (self.name === "checker") {
  self.onmessage = null;
  const readLib = (name: string): string => libFileMap[name] ?? "";
  expose({
    ...createCompiler(ts.typescript, readLib),
    getEditorSetup: () => buildEditorSetup(ts.typescript, readLib),
  });
}
