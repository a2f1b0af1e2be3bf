import { normalizeColumnName } from "../data/columns";
import { isIdentifierHeader, splitWords } from "./names";
import type { ColumnProfile } from "./profile";

/** Maximum number of candidate columns from which each set of keys is built. */
const MAX_KEY_CANDIDATES = 5;

/** Finds columns that are unique per row and look like a key. Returns `[]` if there are none. */
export function guessKey(kind: string, profiles: readonly ColumnProfile[]): ColumnProfile[] {
  const eligibleColumns = profiles.filter(
    ({ header, type, cells }) =>
      header !== "" &&
      (cells.length === 0 || !type.optional) &&
      ["string", "integer", "enum", "date", "datetime"].includes(type.type),
  );
  const identifierColumns = eligibleColumns.filter(({ header }) => isIdentifierHeader(header));
  const isOwnId = ({ header }: ColumnProfile): boolean =>
    normalizeColumnName(header) === "id" ||
    splitWords(header).slice(0, -1).join("") === kind.toLowerCase();
  const firstColumn = eligibleColumns.filter((profile) => profile === profiles[0]);
  const labelColumns = eligibleColumns.filter(({ type }) => type.type !== "integer");

  const candidateKeys = [
    ...listCombinations(identifierColumns.filter(isOwnId), 1),
    ...listCombinations(
      firstColumn.filter((profile) => identifierColumns.includes(profile)),
      1,
    ),
    // A join table is keyed by both refs, even if one of them happens to be unique.
    ...listCombinations(
      identifierColumns.filter(({ header }) => splitWords(header).length > 1),
      2,
    ),
    ...listCombinations(identifierColumns, 1),
    ...listCombinations(firstColumn, 1),
    ...listCombinations(identifierColumns, 2),
    ...listCombinations(identifierColumns, 3),
    ...listCombinations(labelColumns.slice(0, 2), 2),
  ];
  return candidateKeys.find(isUniqueKey) ?? [];
}

function listCombinations<T>(items: readonly T[], combinationSize: number): T[][] {
  if (combinationSize === 0) return [[]];
  const candidateItems = items.slice(0, MAX_KEY_CANDIDATES);
  return candidateItems.flatMap((item, index) =>
    listCombinations(candidateItems.slice(index + 1), combinationSize - 1).map((remainingItems) => [
      item,
      ...remainingItems,
    ]),
  );
}

function isUniqueKey(key: readonly ColumnProfile[]): boolean {
  const [{ cells, distinctCells }] = key as [ColumnProfile];
  if (key.length === 1) return distinctCells.size === cells.length;
  const ids = new Set<string>();
  return cells.every(
    (_, row) => ids.size < ids.add(key.map((keyColumn) => keyColumn.cells[row]).join("/")).size,
  );
}
