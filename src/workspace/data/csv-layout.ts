import Papa from "papaparse";
import { normalizeColumnName } from "./columns";

export interface CsvLayout extends CsvHeader {
  readonly delimiter: string;
  readonly newline: "\n" | "\r";
}

interface CsvHeader {
  /** Empty if the file is empty. */
  readonly headers: readonly string[];
  /** Index of the header row, counting empty rows. */
  readonly rowIndex: number;
  /** Whether the header has a space after each delimiter. If so, cells are trimmed at the start. */
  readonly isSpaced: boolean;
  /** How well this header matches the sampled rows. Higher is better. */
  readonly score: number;
}

/** In order of preference. Those with a space are for quoted cells after one, as in `1, "a, b"`. */
const DELIMITERS = ["\t", ";", ",", "|", "; ", ", "];
/** Number of rows sampled to detect the delimiter and the header. */
const SAMPLE_ROWS = 50;

const SAMPLE_LENGTH = 1_000_000;

export const isNonBlank = (cell: string): boolean => cell.trim() !== "";

/** `expectedHeaders` are the headers that the file should have. It may be empty. */
export function detectCsvLayout(text: string, expectedHeaders: readonly string[]): CsvLayout {
  // Splitting at LF and dropping a preceding CR also handles files that mix LF and CRLF.
  const newline = text.includes("\n") ? "\n" : "\r";
  const expectedNames = new Set(expectedHeaders.map(normalizeColumnName));
  const sampleText = text.slice(0, SAMPLE_LENGTH);
  const layouts = DELIMITERS.filter(
    (delimiter) => delimiter === "," || sampleText.includes(delimiter),
  ).map((delimiter): CsvLayout => {
    // The library's fast mode splits all of the text into lines first, even for a preview.
    const { data } = Papa.parse<string[]>(sampleText, {
      delimiter,
      newline,
      fastMode: false,
      preview: SAMPLE_ROWS,
    });
    const header = detectHeader(data, expectedNames);
    // A single-column file contains no delimiter, so default to a comma.
    return {
      ...header,
      delimiter,
      newline,
      score: header.score + (delimiter === "," && header.headers.length < 2 ? 0.1 : 0),
    };
  });
  return layouts.reduce((bestLayout, layout) =>
    layout.score > bestLayout.score ? layout : bestLayout,
  );
}

function detectHeader(rows: readonly string[][], expectedNames: ReadonlySet<string>): CsvHeader {
  const { rowIndex, matchCount } = findBestHeaderRow(rows, expectedNames) ?? {
    rowIndex: findFirstFullRow(rows),
    matchCount: 0,
  };
  const cells = rows[rowIndex] ?? [];
  const headers = cells.some(isNonBlank) ? cells.map((cell) => cell.trim()) : [];
  const isSpaced = headers.length > 1 && cells.slice(1).every((cell) => cell.startsWith(" "));

  // The score is lower if many rows precede the header or differ from it in width.
  const fullWidthRows = rows
    .slice(rowIndex)
    .filter((cells) => cells.length === headers.length && cells.some(isNonBlank));
  const fullWidthRatio =
    fullWidthRows.length / (rows.filter((cells) => cells.some(isNonBlank)).length + 1);
  return {
    headers,
    rowIndex,
    isSpaced,
    score: matchCount + (headers.length > 1 && fullWidthRatio > 0.2 ? fullWidthRatio : 0),
  };
}

/** Finds the first row that has the highest number of `expectedNames`. */
function findBestHeaderRow(
  rows: readonly string[][],
  expectedNames: ReadonlySet<string>,
): { rowIndex: number; matchCount: number } | undefined {
  let bestMatch: { rowIndex: number; matchCount: number } | undefined;
  for (const [rowIndex, cells] of expectedNames.size > 0 ? rows.entries() : []) {
    const matchCount = cells.filter(
      (cell) => cell.length < 1000 && expectedNames.has(normalizeColumnName(cell)),
    ).length;
    if (matchCount > (bestMatch?.matchCount ?? 0)) bestMatch = { rowIndex, matchCount };
    if (matchCount > 1 && 2 * matchCount > expectedNames.size) break;
  }
  return bestMatch;
}

/**
 * A title row fills one or two cells. A header fills all, except perhaps that of an index column.
 */
function findFirstFullRow(rows: readonly string[][]): number {
  const nonBlankCounts = rows.map((cells) => cells.filter(isNonBlank).length);
  const columnCount = findModalValue(
    rows.flatMap((cells, rowIndex) => (nonBlankCounts[rowIndex] ? cells.length : [])),
  );
  const maxCellCount = Math.max(
    1,
    ...nonBlankCounts.filter((_, rowIndex) => rows[rowIndex]?.length === columnCount),
  );
  const isFull = (nonBlankCount: number, rowIndex: number): boolean =>
    nonBlankCount >= maxCellCount ||
    (nonBlankCount === maxCellCount - 1 &&
      (nonBlankCount >= 3 || (nonBlankCount > 0 && rows[rowIndex]?.[0] === "")));
  return Math.max(0, nonBlankCounts.findIndex(isFull));
}

/** Ties go to the greatest value. */
function findModalValue(values: readonly number[]): number | undefined {
  const countOccurrences = (value: number): number =>
    values.filter((otherValue) => otherValue === value).length;
  return [...new Set(values)].sort((a, b) => countOccurrences(b) - countOccurrences(a) || b - a)[0];
}
