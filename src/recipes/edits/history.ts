/**
 * A file's undo history, with one revision per user action. `EditorState` is restored with each.
 */
export interface UndoHistory<EditorState> {
  readonly past: readonly TextRevision<EditorState>[];
  readonly present: TextRevision<EditorState>;
  readonly future: readonly TextRevision<EditorState>[];
}

export interface TextRevision<EditorState> {
  readonly text: string;
  readonly mark: EditorState;
  /** Consecutive revisions in the same group, such as keystrokes in one field, are merged. */
  readonly undoGroup?: string;
  /** The input that this revision renamed, which other files also reference. */
  readonly renamedInput?: { readonly from: string; readonly to: string };
}

const MAX_UNDO_DEPTH = 500;

export function createHistory<EditorState>(
  initialRevision: TextRevision<EditorState>,
): UndoHistory<EditorState> {
  return { past: [], present: initialRevision, future: [] };
}

export function recordRevision<EditorState>(
  history: UndoHistory<EditorState>,
  nextRevision: TextRevision<EditorState>,
): UndoHistory<EditorState> {
  const { past, present } = history;
  if (nextRevision.text === present.text) return history;
  const isSameGroup =
    nextRevision.undoGroup !== undefined && nextRevision.undoGroup === present.undoGroup;
  return {
    past: isSameGroup ? past : [...past.slice(1 - MAX_UNDO_DEPTH), present],
    present: nextRevision,
    future: [],
  };
}

export function undoRevision<EditorState>(
  history: UndoHistory<EditorState>,
): UndoHistory<EditorState> {
  const { past, present, future } = history;
  const previousRevision = past.at(-1);
  if (previousRevision === undefined) return history;
  return endUndoGroup({
    past: past.slice(0, -1),
    present: previousRevision,
    future: [present, ...future],
  });
}

export function redoRevision<EditorState>(
  history: UndoHistory<EditorState>,
): UndoHistory<EditorState> {
  const [nextRevision, ...futureRevisions] = history.future;
  if (nextRevision === undefined) return history;
  return endUndoGroup({
    past: [...history.past, history.present],
    present: nextRevision,
    future: futureRevisions,
  });
}

/** Ends the current undo group, so that the next revision is not merged into it. */
export function endUndoGroup<EditorState>(
  history: UndoHistory<EditorState>,
): UndoHistory<EditorState> {
  const { present } = history;
  if (present.undoGroup === undefined) return history;
  return { ...history, present: { ...present, undoGroup: undefined } };
}
