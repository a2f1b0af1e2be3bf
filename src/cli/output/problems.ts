import type { Outcome, SourceLocation, Problem } from "../../kernel-sim";
import type { Files } from "../../workspace";
import { colorizeOutcome, escapeControlCharacters, type TerminalStyle } from "./style";

const MAX_EXCERPT_LENGTH = 200;

/** Formats a problem in compiler style: message, location, source excerpt and fix. */
export function formatProblem(
  label: Outcome | "warning",
  problem: Problem,
  style: TerminalStyle,
  files?: Files,
): string {
  const location = formatSourceLocation(problem);
  return [
    `${colorizeOutcome(label, style)}: ${escapeControlCharacters(problem.message)} ${style.dim(`[${problem.code}]`)}`,
    ...(location ? [`  at ${style.cyan(location)}`] : []),
    // `refused` is a business outcome, not a code error, so it has no excerpt.
    ...(label === "refused" ? [] : formatExcerpt(problem, style, files)),
    ...(problem.fix ? [`  ${escapeControlCharacters(problem.fix)}`] : []),
  ].join("\n");
}

export function formatSourceLocation({ file, line, column }: SourceLocation = {}): string {
  const locationComponents = file === undefined ? [] : [file, line, line && column];
  return escapeControlCharacters(
    locationComponents.filter((component) => component !== undefined).join(":"),
  );
}

function formatExcerpt(
  { file = "", line, column, endLine, endColumn }: SourceLocation,
  style: TerminalStyle,
  files?: Files,
): string[] {
  const text = line === undefined ? undefined : files?.get(file)?.split(/\r?\n/, line)[line - 1];
  if (!text || text.length > MAX_EXCERPT_LENGTH) return [];
  const sourceLine = `  ${style.dim(`${line} |`)} ${escapeControlCharacters(text.replaceAll("\t", " "))}`;
  if (column === undefined) return [sourceLine];
  const underlineWidth =
    endColumn !== undefined && (endLine ?? line) === line ? Math.max(1, endColumn - column) : 1;
  return [
    sourceLine,
    `  ${" ".repeat(`${line} |`.length + column)}${style.red("^".repeat(underlineWidth))}`,
  ];
}
