import { isCollection, isMap, isScalar } from "yaml";
import {
  getEntryBlockEnd,
  getYamlEntries,
  getEntryBlockStart,
  type YamlCollection,
  type YamlEntry,
} from "./entries";
import {
  getColumn,
  dedentLines,
  createDeletion,
  indentLines,
  createInsertion,
  getLineStart,
  getNextLineStart,
  findMatchEnd,
  isFirstOnLine,
  type TextSplice,
} from "./splice";

const WHITESPACE_PATTERN = /\s*/y;

const hasBlankLineBefore = (text: string, offset: number): boolean =>
  text.startsWith("\n\n", offset - 2) && offset > 1;

/** Inserts unindented `lines` before the entry at `index`, or after the last entry. */
export function addLines(
  text: string,
  parent: YamlCollection,
  index: number,
  lines: string,
): TextSplice {
  const entries = getYamlEntries(text, parent);
  const lastEntry = entries.at(-1) as YamlEntry;
  const column = getColumn(text, lastEntry.start);
  const separator =
    entries.length > 1 && hasBlankLineBefore(text, getEntryBlockStart(text, lastEntry)) ? "\n" : "";
  const nextEntry = entries[index];
  if (nextEntry === undefined)
    return createInsertion(
      getEntryBlockEnd(text, lastEntry),
      separator + indentLines(lines, column),
    );
  if (!isFirstOnLine(text, nextEntry.start)) {
    return createInsertion(
      nextEntry.start,
      indentLines(lines, column).trimStart() + " ".repeat(column),
    );
  }
  // A comment above a file's first key describes the file, so it stays first.
  const startOffset =
    isMap(parent) && index === 0
      ? getLineStart(text, nextEntry.start)
      : getEntryBlockStart(text, nextEntry);
  return createInsertion(startOffset, indentLines(lines, column) + separator);
}

/**
 * Removes the entries `firstEntry` to `lastEntry`. A comment above a list item is removed too; one
 * above a key stays.
 */
export function removeLines(text: string, firstEntry: YamlEntry, lastEntry: YamlEntry): TextSplice {
  const endOffset = getEntryBlockEnd(text, lastEntry);
  if (!isFirstOnLine(text, firstEntry.start)) {
    const isLastEntry = lastEntry.index === lastEntry.parent.items.length - 1;
    return createDeletion(
      firstEntry.start,
      isLastEntry
        ? endOffset - 1
        : (findMatchEnd(WHITESPACE_PATTERN, text, endOffset) ?? endOffset),
    );
  }
  const startOffset = isMap(firstEntry.parent)
    ? getLineStart(text, firstEntry.start)
    : getEntryBlockStart(text, firstEntry);
  if (
    text[endOffset] === "\n" &&
    (firstEntry.index === 0 || hasBlankLineBefore(text, startOffset))
  ) {
    const isLast = lastEntry.index === lastEntry.parent.items.length - 1;
    return createDeletion(
      startOffset,
      isLast && firstEntry.index === 0 ? endOffset : endOffset + 1,
    );
  }
  return createDeletion(
    endOffset === text.length && hasBlankLineBefore(text, startOffset)
      ? startOffset - 1
      : startOffset,
    endOffset,
  );
}

/** Returns a list item's lines, dedented to column 0. */
export function getEntryLines(text: string, entry: YamlEntry): string {
  const column = getColumn(text, entry.start);
  const startOffset = getEntryBlockStart(text, entry);
  const indentation = " ".repeat(getColumn(text, startOffset));
  return dedentLines(indentation + text.slice(startOffset, getEntryBlockEnd(text, entry)), column);
}

/** Replaces everything after an entry's colon or dash, except the comment on that line. */
export function replaceLines(text: string, entry: YamlEntry, lines: string): TextSplice {
  const [firstLine = "", ...remainingLines] = lines.split("\n");
  const body = indentLines(remainingLines.join("\n"), getColumn(text, entry.start));
  const insertedText = `${firstLine}${getTrailingComment(text, entry)}\n${body}`;
  return { from: entry.indicatorEnd, to: getNextLineStart(text, entry.end), insert: insertedText };
}

function getTrailingComment(text: string, { node, indicatorEnd, end }: YamlEntry): string {
  const spliceStartOffset = node === null || isBlockNode(node) ? indicatorEnd : end;
  return (
    /^(?:\s+[|>][-+\d]*)?(\s+#.*)/.exec(
      text.slice(spliceStartOffset, getNextLineStart(text, spliceStartOffset)),
    )?.[1] ?? ""
  );
}

/** Whether `node` is a block collection or a block scalar. */
export function isBlockNode(node: unknown): boolean {
  return isCollection(node) ? !node.flow : isScalar(node) && (node.type ?? "").startsWith("BLOCK");
}
