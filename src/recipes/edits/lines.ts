import { parseStepPath } from "../recipe";
import type { RecipeOutline } from "./outline";
import { normalizeLines } from "./yaml/document";
import { findYamlEntry } from "./yaml/entries";

export interface LineRange {
  readonly line: number;
  readonly endLine: number;
}

/** Returns the 1-based line range of the step `id`. */
export function findStepLines(text: string, id: string): LineRange | undefined {
  const source = normalizeLines(text);
  const entry = findYamlEntry(source, parseStepPath(id));
  const getLineNumber = (offset: number): number => source.slice(0, offset).split("\n").length;
  return entry && { line: getLineNumber(entry.start), endLine: getLineNumber(entry.end) };
}

/** Returns the id of the innermost step that covers `line`. */
export function findStepAtLine(
  text: string,
  outline: RecipeOutline,
  line: number,
): string | undefined {
  const source = normalizeLines(text);
  const endOffset = source.split("\n", line).join("\n").length;
  const startOffset = source.lastIndexOf("\n", endOffset - 1) + 1;
  return [...outline.steps.keys()].findLast((id) => {
    const entry = findYamlEntry(source, parseStepPath(id));
    return entry !== undefined && entry.start <= endOffset && entry.end > startOffset;
  });
}
