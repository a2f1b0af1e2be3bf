import colors from "picocolors";
import type { Outcome } from "../../kernel-sim";
import type { ProcessContext, TtyProperties } from "../process-context";

export type TerminalStyle = ReturnType<typeof colors.createColors>;

export function createStyle(stream: TtyProperties, env: ProcessContext["env"]): TerminalStyle {
  const isColorForced = env.FORCE_COLOR !== undefined && env.FORCE_COLOR !== "0";
  return colors.createColors(
    !env.NO_COLOR && (isColorForced || (stream.isTTY === true && env.TERM !== "dumb")),
  );
}

export function colorizeOutcome(outcome: Outcome | "warning", style: TerminalStyle): string {
  const isNonError = outcome === "refused" || outcome === "warning" || outcome === "stopped";
  return style.bold(
    (outcome === "ok" ? style.green : isNonError ? style.yellow : style.red)(outcome),
  );
}

/**
 * Escapes control and bidirectional characters, except newline and tab, so that user text cannot
 * inject terminal sequences.
 */
export function escapeControlCharacters(text: string): string {
  const escapeCharacter = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, escapeCharacter);
}

export function formatCount(itemCount: number, noun: string): string {
  return `${itemCount} ${noun}${itemCount === 1 ? "" : "s"}`;
}
