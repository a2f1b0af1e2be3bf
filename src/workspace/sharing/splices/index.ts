import { diffLines } from "diff";

/**
 * Replaces the characters from `start` (inclusive) to `end` (exclusive) of a base text with `text`.
 */
export type Splice = readonly [startOffset: number, endOffset: number, text: string];

/** The diff is quadratic in this, so a text with more changed lines is replaced entirely. */
const MAX_CHANGED_LINES = 1000;

/** Computes the ordered, whole-line splices that transform `baseText` into `text`. */
export function computeSplices(baseText: string, text: string): Splice[] {
  const lineChanges = diffLines(baseText, text, { maxEditLength: MAX_CHANGED_LINES });
  if (lineChanges === undefined) return [[0, baseText.length, text]];
  const splices: [number, number, string][] = [];
  let offset = 0;
  for (const { added, removed, value } of lineChanges) {
    const endOffset = added ? offset : offset + value.length;
    if (added || removed) {
      const lastSplice = splices.at(-1);
      const [startOffset, , pendingText] =
        lastSplice?.[1] === offset ? splices.pop()! : [offset, offset, ""];
      splices.push([startOffset, endOffset, added ? pendingText + value : pendingText]);
    }
    offset = endOffset;
  }
  return splices;
}

/**
 * Returns `undefined` if `splices` overlap, are out of order or exceed the length of `baseText`.
 */
export function applySplices(baseText: string, splices: readonly Splice[]): string | undefined {
  let result = "";
  let offset = 0;
  for (const [startOffset, endOffset, text] of splices) {
    if (startOffset < offset || endOffset < startOffset || endOffset > baseText.length)
      return undefined;
    result += baseText.slice(offset, startOffset) + text;
    offset = endOffset;
  }
  return result + baseText.slice(offset);
}

/**
 * Three-way merge. Returns `undefined` if `localText` and `remoteText` change the same lines of
 * `baseText`.
 */
export function mergeTexts(
  baseText: string,
  localText: string,
  remoteText: string,
): string | undefined {
  const allSplices = [
    ...computeSplices(baseText, localText),
    ...computeSplices(baseText, remoteText),
  ];
  const distinctSplices = [
    ...new Map(allSplices.map((splice) => [splice.join(), splice])).values(),
  ];
  if (new Set(distinctSplices.map(([startOffset]) => startOffset)).size < distinctSplices.length)
    return undefined;
  distinctSplices.sort(([a], [b]) => a - b);
  return applySplices(baseText, distinctSplices);
}
