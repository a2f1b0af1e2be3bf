import tokenize from "js-tokens";

export const MAX_BLOCK_LENGTH = 1_048_576;

const OPENING_BRACKETS = new Set(["(", "[", "{"]);
const CLOSING_BRACKETS = new Set([")", "]", "}"]);
const TRIVIA_PATTERN = /Comment|WhiteSpace|LineTerminator/;
/** Punctuators that can end a statement. Any other one needs more input. */
const FINAL_PUNCTUATORS = new Set([";", "++", "--", "!", ">", ">>", ">>>", ...CLOSING_BRACKETS]);

/** The constructs that are still open at the end of some source text. */
interface ScanState {
  readonly bracketDepth: number;
  /** The text ends with an operator that has no operand yet. */
  readonly hasTrailingOperator: boolean;
  /**
   * The text ends inside a template or a comment, so what follows cannot be tokenized separately.
   */
  readonly isInsideToken: boolean;
}

const INITIAL_SCAN_STATE: ScanState = {
  bracketDepth: 0,
  hasTrailingOperator: false,
  isInsideToken: false,
};

export function isCommand(text: string): boolean {
  return /^\s*:[a-z?]/i.test(text);
}

/** Whether a prompt should read a continuation line. */
export function isUnfinished(text: string): boolean {
  return !isCommand(text) && isOpen(scanSource(text, INITIAL_SCAN_STATE));
}

/**
 * Splits a script into entries: blocks, which end at a top-level blank line, and single-line
 * commands. A block that exceeds `MAX_BLOCK_LENGTH` is yielded as is, for the shell to reject.
 */
export async function* splitEntries(
  chunks: AsyncIterable<string> | Iterable<string>,
): AsyncGenerator<string> {
  // Only `unscannedText` is scanned at each blank line, so that a long block takes linear time.
  let [scannedText, unscannedText, scanState, canClose] = ["", "", INITIAL_SCAN_STATE, true];
  let isFirstLine = true;
  for await (const rawLine of splitLines(chunks)) {
    const line = isFirstLine ? rawLine.replace(/^\uFEFF?(#!.*)?/, "") : rawLine;
    isFirstLine = false;
    let isEntryEnd = scannedText.length + unscannedText.length > MAX_BLOCK_LENGTH + "\n".length;
    if (canClose && (line.trim() === "" || isCommand(line))) {
      const nextState = scanSource(unscannedText, scanState);
      if (nextState.isInsideToken) canClose = false;
      else [scannedText, unscannedText, scanState] = [scannedText + unscannedText, "", nextState];
      isEntryEnd ||= !isOpen(nextState);
    }
    if (isEntryEnd) {
      if (scannedText + unscannedText !== "") yield (scannedText + unscannedText).slice(0, -1);
      [scannedText, unscannedText, scanState, canClose] = ["", "", INITIAL_SCAN_STATE, true];
    }
    if (isEntryEnd && isCommand(line)) yield line;
    else if (!isEntryEnd || line.trim() !== "") unscannedText += `${line}\n`;
    canClose ||= /`|\*\//.test(line);
  }
  if (scannedText + unscannedText !== "") yield (scannedText + unscannedText).slice(0, -1);
}

async function* splitLines(
  chunks: AsyncIterable<string> | Iterable<string>,
): AsyncGenerator<string> {
  let partialLine = "";
  for await (const chunk of chunks) {
    // A trailing \r may be the first half of a CRLF.
    const lines = (partialLine + chunk).split(/\r?\n|\r(?!$)/);
    partialLine = lines.pop() ?? "";
    yield* lines;
    if (partialLine.length > MAX_BLOCK_LENGTH) break;
  }
  if (partialLine !== "") yield partialLine.replace(/\r$/, "");
}

function isOpen({ bracketDepth, hasTrailingOperator, isInsideToken }: ScanState): boolean {
  return bracketDepth > 0 || hasTrailingOperator || isInsideToken;
}

function scanSource(text: string, { bracketDepth, hasTrailingOperator }: ScanState): ScanState {
  let templateDepth = 0;
  for (const token of tokenize(text)) {
    const { type, value } = token;
    if ("closed" in token && !token.closed && /Template|Comment/.test(type)) {
      return { bracketDepth, hasTrailingOperator, isInsideToken: true };
    }
    if (TRIVIA_PATTERN.test(type)) continue;
    if (type === "TemplateHead") templateDepth++;
    if (type === "TemplateTail") templateDepth--;
    const isPunctuator = type === "Punctuator";
    if (isPunctuator && OPENING_BRACKETS.has(value)) bracketDepth++;
    if (isPunctuator && CLOSING_BRACKETS.has(value)) bracketDepth--;
    hasTrailingOperator = isPunctuator && !FINAL_PUNCTUATORS.has(value);
  }
  return { bracketDepth, hasTrailingOperator, isInsideToken: templateDepth > 0 };
}
