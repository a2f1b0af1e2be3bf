import type { Problem } from "../problem";
import type { ExpressionSource } from "../schema/definitions";

/** A range of offsets in an expression's text; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A problem that is located by a span of the expression's text, not yet by line and column. */
export interface ExpressionDiagnostic extends Span, Pick<Problem, "code" | "message" | "fix"> {}

/** Converts the diagnostic's span to lines and columns. A source with no location starts at 1:1. */
export function toLocatedProblem(
  { text, location, rawText }: ExpressionSource,
  diagnostic: ExpressionDiagnostic,
): Problem {
  const { start, end, ...problem } = diagnostic;
  const getLineAndColumn = (offset: number): [line: number, column: number] => {
    const lines = (rawText ?? text).slice(0, offset).split("\n");
    const startColumn = lines.length === 1 ? (location?.column ?? 1) : 1;
    return [(location?.line ?? 1) + lines.length - 1, startColumn + lines.at(-1)!.length];
  };
  const toRawOffset = (offset: number): number =>
    rawText === undefined ? offset : findRawOffset(text, rawText, offset);
  const [line, column] = getLineAndColumn(toRawOffset(start));
  const [endLine, endColumn] = getLineAndColumn(
    end > start ? toRawOffset(end - 1) + 1 : toRawOffset(end),
  );
  return { ...problem, ...location, line, column, endLine, endColumn };
}

/**
 * Maps `offset` in `text` to an offset in `rawText`, the YAML source with escapes and line folding.
 */
function findRawOffset(text: string, rawText: string, offset: number): number {
  let nextOffset = 0;
  for (let index = 0; index <= offset && index < text.length; index++) {
    const character = text.charAt(index);
    // Match only printable ASCII: other characters, such as a folded line break, may differ in
    // `rawText`.
    const matchIndex = /[!-~]/.test(character) ? rawText.indexOf(character, nextOffset) : -1;
    if (index === offset) return Math.max(matchIndex, nextOffset);
    if (matchIndex >= 0) nextOffset = matchIndex + 1;
  }
  return nextOffset;
}

/** Returns the span's text for a message: on one line, balanced, and at most 60 characters. */
export function formatExcerpt(text: string, { start, end }: Span): string {
  // The parser excludes a parenthesis at either edge of a node from its span.
  let depth = 0;
  let unopenedCount = 0;
  const spanText = text.slice(start, end).replaceAll(/\s+/g, " ");
  for (const [token] of spanText.matchAll(/'[^']*'|"[^"]*"|[()]/g)) {
    if (token === "(") depth++;
    else if (token === ")" && depth > 0) depth--;
    else if (token === ")") unopenedCount++;
  }
  const balancedText = "(".repeat(unopenedCount) + spanText + ")".repeat(depth);
  return balancedText.length > 60 ? `${balancedText.slice(0, 59)}…` : balancedText;
}
