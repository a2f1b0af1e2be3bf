import { PHONE_MEDIA_QUERY } from "../../components";
import {
  runWithErrorToast,
  getState,
  toggleBreakpoint,
  useRingside,
  type PageState,
} from "../../store";
import type { CodeEditorProps } from "../code-editor-props";
import { buildDecorations, getSelectedLine } from "./decorations";
import { registerProblemMarkers } from "./markers";
import { getLanguageId, getOrCreateModel } from "./models";
import { monaco } from "./monaco";
import { followSystemTheme } from "./theme";
import { configureTypeScript } from "./typescript";
import { registerYamlCompletion } from "./yaml";

type Editor = monaco.editor.IStandaloneCodeEditor;

followSystemTheme();
registerProblemMarkers();
registerYamlCompletion();
void runWithErrorToast(configureTypeScript);

const EDITOR_OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  fontFamily: '"JetBrains Mono Variable", ui-monospace, monospace',
  fontSize: 12,
  lineHeight: 20,
  padding: { top: 8, bottom: 8 },
  automaticLayout: true,
  editContext: false,
  fixedOverflowWidgets: true,
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 16,
  folding: false,
  renderFinalNewline: "on",
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  hideCursorInOverviewRuler: true,
  overviewRulerBorder: false,
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
  wordBasedSuggestions: "off",
  wrappingIndent: "indent",
  tabSize: 2,
};

/** The scroll position and cursor of each file, restored when its tab is reopened. */
const viewStates = new Map<string, monaco.editor.ICodeEditorViewState | null>();

/** Mounts an editor in `element`, and returns a function that disposes of it. */
export function mountEditor(
  element: HTMLElement,
  { path, text, onCursorMove }: CodeEditorProps,
): () => void {
  const isHistorical = text !== undefined;
  const historicalUri = monaco.Uri.from({ scheme: "past", path: `/${path}` });
  const model = isHistorical
    ? monaco.editor.createModel(text, getLanguageId(path), historicalUri)
    : getOrCreateModel(path);
  const isCode = path.endsWith(".ts");
  const editor = monaco.editor.create(element, {
    ...EDITOR_OPTIONS,
    model,
    ariaLabel: path,
    readOnly: isHistorical,
    glyphMargin: isCode,
    wordWrap: isCode || matchMedia(PHONE_MEDIA_QUERY).matches ? "on" : "off",
    quickSuggestions: isCode ? { other: true } : true,
  });
  editor.restoreViewState(viewStates.get(path) ?? null);
  // By default Monaco tokenizes only in idle time, which a busy machine may never have.
  void monaco.editor.colorize("", getLanguageId(path), {}).then(() => editor.handleInitialized?.());
  editor.onDidChangeCursorPosition(
    ({ position }) => editor.hasTextFocus() && onCursorMove?.(position.lineNumber),
  );
  if (isCode) registerBreakpointControls(editor, path);

  const decorations = editor.createDecorationsCollection();
  const syncWithPage = (state: PageState, previousState?: PageState): void => {
    const watchedKeys = ["run", "selection", "breakpoints", "version"] as const;
    if (watchedKeys.some((key) => state[key] !== previousState?.[key]))
      decorations.set(buildDecorations(state, path, text));
    const line =
      state.selection === previousState?.selection ? undefined : getSelectedLine(state, path, text);
    if (line) editor.revealLineInCenterIfOutsideViewport(line, monaco.editor.ScrollType.Immediate);
    if (state.revealedLocation?.file === path && state.revealedLocation !== lastRevealRequest)
      goToLocation(editor, state.revealedLocation);
  };
  syncWithPage(getState());
  const unsubscribe = useRingside.subscribe(syncWithPage);

  return () => {
    unsubscribe();
    viewStates.set(path, editor.saveViewState());
    editor.dispose();
    if (isHistorical) model.dispose();
  };
}

let lastRevealRequest: PageState["revealedLocation"];

function goToLocation(editor: Editor, location: NonNullable<PageState["revealedLocation"]>): void {
  lastRevealRequest = location;
  const position = { lineNumber: location.line ?? 1, column: location.column ?? 1 };
  editor.setPosition(position);
  editor.revealPositionInCenterIfOutsideViewport(position, monaco.editor.ScrollType.Immediate);
  // A step is revealed on the canvas, which keeps the focus.
  if (location.step === undefined) editor.focus();
}

function registerBreakpointControls(editor: Editor, path: string): void {
  editor.onMouseDown(({ target }) => {
    const isInMargin = target.type === monaco.editor.MouseTargetType.GUTTER_GLYPH_MARGIN;
    if (isInMargin) toggleBreakpoint(path, target.position.lineNumber);
  });
  editor.addAction({
    id: "ringside.breakpoint",
    label: "Toggle Breakpoint",
    keybindings: [monaco.KeyCode.F9],
    contextMenuGroupId: "debug",
    run: () => toggleBreakpoint(path, editor.getPosition()?.lineNumber ?? 1),
  });
}
