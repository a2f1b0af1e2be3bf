import { CST, isMap, Lexer } from "yaml";
import { getYamlEntries, type YamlCollection, type YamlEntry } from "./entries";
import {
  getColumn,
  createDeletion,
  createInsertion,
  getLineStart,
  getNextLineStart,
  findMatchEnd,
  isFirstOnLine,
  type TextSplice,
} from "./splice";

const COMMA_PATTERN = /(?:\s|#.*\n)*,/y;
const SPACES_PATTERN = /[ \t]*/y;
const REST_OF_LINE_PATTERN = /[ \t]*(?:#.*)?\r?\n/y;

export function extractComments(text: string): string[] {
  const tokens = [...new Lexer().lex(text)];
  const isComment = (token: string, tokenIndex: number): boolean =>
    CST.tokenType(token) === "comment" && tokens[tokenIndex - 1] !== CST.SCALAR;
  return tokens.filter(isComment);
}

/** Inserts single-line `members` before the entry at `index`, or after the last entry. */
export function addFlowMembers(
  text: string,
  parent: YamlCollection,
  index: number,
  members: readonly string[],
  comments: readonly string[] = [],
): TextSplice[] {
  const entries = getYamlEntries(text, parent);
  const [startOffset, endOffset] = parent.range;
  const adjacentEntry = entries[index] ?? entries.at(-1);
  const isOnOwnLine = adjacentEntry !== undefined && isFirstOnLine(text, adjacentEntry.start);
  const indentation = " ".repeat(
    isOnOwnLine ? getColumn(text, adjacentEntry.start) : getColumn(text, startOffset) + 2,
  );
  const separator = isOnOwnLine ? `\n${indentation}` : " ";
  const commentText = comments.map((comment) => `${comment}\n${indentation}`).join("");
  const memberText = commentText + members.join(`,${separator}`);
  const leadingSpace = commentText === "" ? "" : " ";

  if (adjacentEntry === undefined) {
    const paddedText = isMap(parent) ? ` ${memberText} ` : leadingSpace + memberText;
    const isBlank = text.slice(startOffset + 1, endOffset - 1).trim() === "";
    return [
      { from: startOffset + 1, to: isBlank ? endOffset - 1 : startOffset + 1, insert: paddedText },
    ];
  }
  if (index < entries.length) {
    return [
      createInsertion(
        adjacentEntry.start,
        `${/\s/.test(text[adjacentEntry.start - 1] ?? "") ? "" : leadingSpace}${memberText},${separator}`,
      ),
    ];
  }
  const commaEnd = findMatchEnd(COMMA_PATTERN, text, adjacentEntry.end);
  const lineEnd = isOnOwnLine
    ? findMatchEnd(REST_OF_LINE_PATTERN, text, commaEnd ?? adjacentEntry.end)
    : undefined;
  if (lineEnd === undefined)
    return [createInsertion(adjacentEntry.end, `,${separator}${memberText}`)];
  if (commaEnd !== undefined) return [createInsertion(lineEnd, `${indentation}${memberText},\n`)];
  return [
    createInsertion(adjacentEntry.end, ","),
    createInsertion(lineEnd, `${indentation}${memberText}\n`),
  ];
}

/**
 * Removes the entries `firstEntry` to `lastEntry` and their commas. Comments between them are
 * preserved.
 */
export function removeFlowMembers(
  text: string,
  firstEntry: YamlEntry,
  lastEntry: YamlEntry,
): TextSplice[] {
  const entries = getYamlEntries(text, firstEntry.parent);
  const [startOffset, endOffset] = firstEntry.parent.range;
  const previousEntry = entries[firstEntry.index - 1];
  const isLast = lastEntry.index === entries.length - 1;
  const isCommentFree = (from: number, to: number): boolean => !text.slice(from, to).includes("#");

  if (isLast && isCommentFree(previousEntry?.end ?? startOffset, endOffset)) {
    return [
      previousEntry === undefined
        ? createDeletion(startOffset + 1, endOffset - 1)
        : createDeletion(previousEntry.end, lastEntry.end),
    ];
  }
  return entries.slice(firstEntry.index, lastEntry.index + 1).flatMap((entry) => {
    const commaEnd = findMatchEnd(COMMA_PATTERN, text, entry.end);
    if (commaEnd !== undefined && !isCommentFree(entry.end, commaEnd)) {
      return [
        createDeletion(entry.start, entry.end),
        { from: commaEnd - 1, to: commaEnd, insert: " " },
      ];
    }
    const endOffset = findMatchEnd(SPACES_PATTERN, text, commaEnd ?? entry.end) ?? entry.end;
    if (text[endOffset] === "\n" && isFirstOnLine(text, entry.start)) {
      return [createDeletion(getLineStart(text, entry.start), getNextLineStart(text, endOffset))];
    }
    return [
      createDeletion(entry.start, text[endOffset] === "#" ? (commaEnd ?? entry.end) : endOffset),
    ];
  });
}
