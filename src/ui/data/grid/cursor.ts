export interface GridCursor {
  readonly row: number;
  readonly column: number;
}

interface GridSize {
  readonly rowCount: number;
  readonly columnCount: number;
  /** The number of visible rows. */
  readonly pageSize: number;
}

/**
 * Returns the cursor after a key press, as in a spreadsheet; `undefined` for a non-navigation key.
 */
export function moveCursor(
  { key, ctrlKey, metaKey }: Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey">,
  { row, column }: GridCursor,
  { rowCount, columnCount, pageSize }: GridSize,
): GridCursor | undefined {
  const isJump = ctrlKey || metaKey;
  const stepSize = isJump ? Infinity : 1;
  const offsetsByKey = new Map([
    ["ArrowUp", [-stepSize, 0]],
    ["ArrowDown", [stepSize, 0]],
    ["ArrowLeft", [0, -stepSize]],
    ["ArrowRight", [0, stepSize]],
    ["PageUp", [-pageSize, 0]],
    ["PageDown", [pageSize, 0]],
    ["Home", [isJump ? -Infinity : 0, -Infinity]],
    ["End", [isJump ? Infinity : 0, Infinity]],
  ] as [string, [number, number]][]);
  const offset = offsetsByKey.get(key);
  const clampIndex = (index: number, itemCount: number): number =>
    Math.max(0, Math.min(itemCount - 1, index));
  return (
    offset && {
      row: clampIndex(row + offset[0], rowCount),
      column: clampIndex(column + offset[1], columnCount),
    }
  );
}
