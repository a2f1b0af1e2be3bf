export interface TextSplice {
  readonly from: number;
  readonly to: number;
  readonly insert: string;
}

/** Applies non-overlapping `splices`, whose offsets all refer to the original `text`. */
export function applyYamlSplices(text: string, splices: readonly TextSplice[]): string {
  let result = "";
  let copiedOffset = 0;
  for (const { from, to, insert } of splices.toSorted((a, b) => a.from - b.from)) {
    result += text.slice(copiedOffset, from) + insert;
    copiedOffset = to;
  }
  return result + text.slice(copiedOffset);
}

export const createInsertion = (offset: number, insertedText: string): TextSplice => ({
  from: offset,
  to: offset,
  insert: insertedText,
});
export const createDeletion = (from: number, to: number): TextSplice => ({ from, to, insert: "" });

export function getLineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** Returns the offset after the line feed that ends the line at `offset`. */
export function getNextLineStart(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

export function getColumn(text: string, offset: number): number {
  return offset - getLineStart(text, offset);
}

export function isFirstOnLine(text: string, offset: number): boolean {
  return text.slice(getLineStart(text, offset), offset).trim() === "";
}

/** Returns the end offset of the match of the sticky `pattern` at `offset`, if any. */
export function findMatchEnd(pattern: RegExp, text: string, offset: number): number | undefined {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

export function indentLines(lines: string, indentWidth: number): string {
  return lines.replace(/(?<=^|\n)(?=[^\n])/g, " ".repeat(indentWidth));
}

export function dedentLines(lines: string, indentWidth: number): string {
  return lines.replace(new RegExp(`(?<=^|\\n) {0,${indentWidth}}`, "g"), "");
}
