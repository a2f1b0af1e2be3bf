export interface CodeEditorProps {
  /** The path of a workspace file. Its problems, breakpoints and selected line are marked. */
  readonly path: string;
  /** If set, this text is displayed read-only instead of the file's content. */
  readonly text?: string;
  /** Called with the line number when the user moves the cursor. */
  readonly onCursorMove?: (line: number) => void;
}
