import { getStaleReason, type PageState } from "../../store";
import { monaco } from "./monaco";

type Decoration = monaco.editor.IModelDeltaDecoration;

function createLineDecoration(line: number, options: Decoration["options"]): Decoration {
  return { range: new monaco.Range(line, 1, line, 1), options: { isWholeLine: true, ...options } };
}

/**
 * Whether the displayed text of `path` is what the current run executed, so that line numbers
 * match.
 */
function matchesRunSource(state: PageState, path: string, text: string | undefined): boolean {
  const runSource = state.run?.files?.get(path);
  if (runSource === undefined) return text === undefined && getStaleReason(state) !== "code";
  return runSource === (text ?? state.files.get(path));
}

/** Returns the line of `path` that is selected in the timeline, if any. */
export function getSelectedLine(
  state: PageState,
  path: string,
  text: string | undefined,
): number | undefined {
  const location = state.selection?.place;
  return location?.file === path && matchesRunSource(state, path, text) ? location.line : undefined;
}

/** Builds the decorations for breakpoints, the selected line and the current run's error lines. */
export function buildDecorations(
  state: PageState,
  path: string,
  text: string | undefined,
): Decoration[] {
  const breakpointLines = [...(state.breakpoints.get(path) ?? [])];
  const errors = matchesRunSource(state, path, text) ? (state.run?.record.errors ?? []) : [];
  const selectedLine = getSelectedLine(state, path, text);
  return [
    ...breakpointLines.map((line) =>
      createLineDecoration(line, { glyphMarginClassName: "code-breakpoint" }),
    ),
    ...errors.flatMap(({ file, line }) =>
      file === path && line && !selectedLine
        ? createLineDecoration(line, { className: "code-error-line" })
        : [],
    ),
    ...(selectedLine
      ? [
          createLineDecoration(selectedLine, {
            className: "code-selected-line",
            linesDecorationsClassName: "code-selected-mark",
          }),
        ]
      : []),
  ];
}
