import { normalizeColumnName } from "../data/columns";
import { isIdentifierHeader, splitWords } from "./names";
import type { ColumnProfile } from "./profile";

/** A kind that a column might refer to. */
export interface RefTarget {
  readonly kind: string;
  /** The header of its id column. */
  readonly key: string;
  readonly ids: ReadonlySet<string>;
}

/**
 * Returns the kind that `column` refers to, if one target has a strictly highest score. Every cell
 * must be an id of that kind. Small numbers match the ids of almost any kind, so for numeric cells
 * the header must match too.
 */
export function guessRefTarget(
  kind: string,
  column: ColumnProfile,
  refTargets: readonly RefTarget[],
): string | undefined {
  const values = [...column.distinctCells];
  if (values.length === 0 || !["string", "integer", "enum"].includes(column.type.type))
    return undefined;
  const areCodes = values.length > 1 && values.every((value) => /\D/.test(value));
  const [bestMatch, secondMatch] = refTargets
    .filter(({ ids }) => ids !== column.distinctCells && values.every((value) => ids.has(value)))
    .map((target) => ({
      target,
      score: scoreHeaderMatch(column.header, target, kind) + (areCodes ? 1 : 0),
    }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  return bestMatch?.score === secondMatch?.score ? undefined : bestMatch?.target.kind;
}

function scoreHeaderMatch(header: string, target: RefTarget, ownKind: string): number {
  const words = splitWords(header);
  const hasRefSuffix = isIdentifierHeader(header) || /^(via|by|to)$/.test(words.at(-1) ?? "");
  const stem = (hasRefSuffix ? words.slice(0, -1) : words).join("");
  const name = target.kind.toLowerCase();
  if (stem === name) return 8;
  if (
    normalizeColumnName(header) === normalizeColumnName(target.key) &&
    normalizeColumnName(header) !== "id"
  )
    return 6;
  if (stem.endsWith(name)) return 4;
  if (hasRefSuffix && stem.length >= 4 && (name.startsWith(stem) || name.endsWith(stem))) return 2;
  if (target.kind === ownKind)
    return /^(reports|manager|parent|supervisor|boss)$/.test(stem) ? 2 : 0;
  return /^(source|target|from|to)$/.test(stem) ? 1 : 0;
}
