import * as monaco from "monaco-editor/editor";
import EditorWorker from "monaco-editor/editor/editor.worker?worker";
import "monaco-editor/features/register.all";
import "monaco-editor/languages/definitions/typescript/register";
import "monaco-editor/languages/definitions/yaml/register";
import { startTypeScriptWorker } from "../../checker";

self.MonacoEnvironment = {
  getWorker: (_, label) =>
    label === "typescript" ? startTypeScriptWorker("editor") : new EditorWorker(),
};

export { monaco };
