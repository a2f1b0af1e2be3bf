import {
  getTypeScriptWorker,
  typescriptDefaults,
} from "monaco-editor/languages/features/typescript/register";
import { TYPESCRIPT_LANGUAGE } from "../../../languages";
import { loadEditorSetup } from "../../checker";
import { getState, revealLocation, useRingside } from "../../store";
import { monaco } from "./monaco";

/** Enables completion and hover for the generated SDK. Diagnostics come only from the session. */
export async function configureTypeScript(): Promise<void> {
  typescriptDefaults.setModeConfiguration({
    ...typescriptDefaults.modeConfiguration,
    diagnostics: false,
    codeActions: false,
  });
  typescriptDefaults.setEagerModelSync(true);
  monaco.editor.registerEditorOpener({
    openCodeEditor(_, { path }, selectionOrPosition) {
      const file = path.slice(1);
      if (!getState().files.has(file)) return false;
      revealLocation({
        file,
        line:
          selectionOrPosition &&
          ("lineNumber" in selectionOrPosition
            ? selectionOrPosition.lineNumber
            : selectionOrPosition.startLineNumber),
      });
      return true;
    },
  });

  const { options, library } = await loadEditorSetup();
  typescriptDefaults.addExtraLib(library, "file:///library.d.ts");
  syncExtraLibs();
  // Call this last: it restarts the worker with the declarations registered so far.
  typescriptDefaults.setCompilerOptions({ ...options });
  useRingside.subscribe(
    ({ version }, previousState) => version && version !== previousState.version && syncExtraLibs(),
  );
  await triggerPendingCompletion();
}

/** Triggers completion for an identifier that the user started while TypeScript was loading. */
async function triggerPendingCompletion(): Promise<void> {
  const editor = monaco.editor.getEditors().find((openEditor) => openEditor.hasTextFocus());
  const [model, position] = [editor?.getModel(), editor?.getPosition()];
  if (!position || model?.getLanguageId() !== "typescript" || !model.canUndo()) return;
  if (!/[\w$.]/.test(model.getLineContent(position.lineNumber)[position.column - 2] ?? "")) return;
  await getTypeScriptWorker();
  editor?.trigger("ringside", "editor.action.triggerSuggest", { auto: true });
}

const extraLibs = new Map<string, { text: string; lib: monaco.IDisposable }>();

/**
 * Registers the SDK and the helper modules. Function entry files are omitted, as there may be
 * hundreds.
 */
function syncExtraLibs(): void {
  const { files, definitions } = getState();
  const entryPaths = new Set([...definitions.functions.values()].map(({ file }) => file));
  const sources = new Map(
    [...files].filter(([path]) => TYPESCRIPT_LANGUAGE.isModulePath(path) && !entryPaths.has(path)),
  );
  sources.set("sdk.d.ts", TYPESCRIPT_LANGUAGE.generateSdk(definitions));
  for (const [path, { text, lib }] of extraLibs) {
    if (sources.get(path) !== text && extraLibs.delete(path)) lib.dispose();
  }
  for (const [path, text] of sources) {
    if (extraLibs.has(path)) continue;
    extraLibs.set(path, {
      text,
      lib: typescriptDefaults.addExtraLib(text, monaco.Uri.file(path).toString()),
    });
  }
}
