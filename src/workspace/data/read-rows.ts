import {
  Halt,
  isList,
  isObject,
  formatValueForError,
  suggestName,
  type DataSource,
  type Json,
  type Kind,
  type Problem,
  type Row,
} from "../../kernel-sim";
import { createCellReader, isEmptyCell, type CellReader } from "./cell/cell-reader";
import { getCandidateHeaders, normalizeColumnName, findPropForColumn } from "./columns";
import { inferFormatConventions, type InferredConventions } from "./cell/conventions";
import { openSheet } from "./open-sheet";
import type { DataSheet, SheetRow } from "./sheet";

/** Parsing of a file stops at this number of problems. */
const MAX_PROBLEMS = 20;

export type KindWithDataSource = Pick<Kind, "name" | "props" | "keyProps"> & {
  readonly data: DataSource;
};

export interface ReadRowsResult {
  /** The valid rows. Incomplete if `problems` is not empty. */
  readonly rows: readonly Row[];
  readonly problems: readonly Problem[];
}

/**
 * Parses one kind's objects from its data file. `onRow` receives each object and its source row.
 */
export function readRows(
  kind: KindWithDataSource,
  text: string,
  onRow?: (row: Row, sourceRow: SheetRow) => void,
): ReadRowsResult {
  const { file, key } = kind.data;
  const rows: Row[] = [];
  const problems: Problem[] = [];
  const reportError = (error: unknown, row: SheetRow, field?: string): void => {
    if (!(error instanceof Halt)) throw error;
    problems.push(
      ...error.problems.map((problem) => ({ field, ...problem, file, line: row.getLineNumber() })),
    );
    // Report an ambiguous date order or decimal mark only once.
    if (problems.at(-1)?.code.startsWith("ambiguous-")) throw new Halt("invalid", []);
    if (problems.length < MAX_PROBLEMS) return;
    const message = `Stopped reading ${file} at this line, after ${problems.length} problems.`;
    throw new Halt("invalid", {
      code: "too-many-problems",
      message,
      file,
      line: row.getLineNumber(),
    });
  };

  try {
    const expectedHeaders = [
      ...key,
      ...[...kind.props].flatMap((prop) => getCandidateHeaders(...prop)),
    ];
    const sheet = openSheet(file, text, expectedHeaders);
    if (sheet.headers.length === 0) return { rows, problems };
    const { props, getRowId } = buildColumnMapping(kind, sheet);
    // Copies of one template share a hidden class, which keeps reading them fast.
    const template = Object.fromEntries(["id", ...kind.props.keys()].map((name) => [name, null]));
    const ids = new Set<string>();

    sheet.forEachRow((sourceRow) => {
      const row: Record<string, Json> = { ...template };
      const previousProblemCount = problems.length;
      for (const { name, index, readCell } of props) {
        try {
          row[name] = readCell(index === undefined ? undefined : sourceRow.getCell(index));
        } catch (error) {
          reportError(error, sourceRow, name);
        }
      }
      if (problems.length > previousProblemCount) return;
      const id = getRowId(row, sourceRow);
      if (id === undefined) return reportError(createEmptyKeyError(key), sourceRow);
      if (ids.size === ids.add(id).size)
        return reportError(createDuplicateIdError(kind, id), sourceRow);
      row.id = id;
      rows.push(row as Row);
      onRow?.(row as Row, sourceRow);
    });
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    problems.push(...error.problems);
  }
  return { rows, problems };
}

interface ColumnMapping {
  readonly props: readonly { name: string; index: number | undefined; readCell: CellReader }[];
  readonly getRowId: (
    row: Readonly<Record<string, Json>>,
    sourceRow: SheetRow,
  ) => string | undefined;
}

/** Maps each prop and the id to columns. Throws a `Halt` if a column is missing or duplicated. */
function buildColumnMapping(kind: KindWithDataSource, sheet: DataSheet): ColumnMapping {
  const problems: Problem[] = [];
  const location = { file: sheet.file, line: sheet.headerLine };
  const normalizedHeaders = sheet.headers.map(normalizeColumnName);
  const findColumnIndex = (names: readonly string[]): number | undefined => {
    for (const name of names) {
      const normalizedName = normalizeColumnName(name);
      const matchingIndices = normalizedHeaders.flatMap((header, index) =>
        header === normalizedName ? index : [],
      );
      const exactMatches = matchingIndices.filter((index) => sheet.headers[index] === name);
      const [index, duplicateIndex] = exactMatches.length > 0 ? exactMatches : matchingIndices;
      if (duplicateIndex !== undefined) {
        const message = `Columns ${(index ?? 0) + 1} and ${duplicateIndex + 1} both match ${name}.`;
        const fix = "Rename one column, or set column: on the prop to the exact header.";
        problems.push({ code: "duplicate-column", message, fix, ...location });
      }
      if (index !== undefined) return index;
    }
    return undefined;
  };
  const reportMissingColumn = (name: string, purpose: string, fixText: string): void => {
    const message = `${sheet.file} has no column ${name}, for ${purpose}.`;
    const fix = `${suggestName(name, sheet.headers)} ${fixText}`;
    problems.push({ code: "missing-column", message, fix, ...location });
  };

  const propColumns = [...kind.props].map(([name, type]) => {
    const index = findColumnIndex(getCandidateHeaders(name, type));
    if (index === undefined && !type.optional && type.default === undefined) {
      const fixText = "Set column: on the prop, or make it optional or give it a default.";
      reportMissingColumn(type.column ?? name, `${kind.name}.${name}`, fixText);
    }
    return { name, type, index };
  });
  const keyParts = kind.data.key.map((column) => {
    const prop = findPropForColumn(kind.props, column);
    const index = prop === undefined ? findColumnIndex([column]) : undefined;
    if (prop === undefined && index === undefined) {
      reportMissingColumn(
        column,
        `the ids of ${kind.name}`,
        "Set key: to a column that uniquely identifies each row.",
      );
    }
    return { prop, index: index ?? -1 };
  });
  if (problems.length > 0) throw new Halt("invalid", problems);
  const compoundColumns = propColumns.flatMap(({ type, index = -1 }) =>
    ["json", "list", "props"].includes(type.type)
      ? [[sheet.headers[index] ?? "", type] as const]
      : [],
  );
  if (compoundColumns.length > 0) sheet.assertSafeIntegers?.(new Map(compoundColumns));

  let getColumnConventions: ReturnType<typeof inferFormatConventions> | undefined;
  const typesByColumn = new Map(propColumns.map(({ index = -1, type }) => [index, type]));
  const props = propColumns.map(({ name, type, index }) => {
    let conventions: InferredConventions | undefined;
    const readCell = createCellReader(type, {
      header: sheet.headers[index ?? -1] ?? name,
      delimiter: sheet.delimiter,
      declaredConventions: kind.data,
      inferConventions: () =>
        (conventions ??= (getColumnConventions ??= inferFormatConventions(sheet, typesByColumn))(
          index ?? -1,
        )),
    });
    return { name, index, readCell };
  });

  const getRowId: ColumnMapping["getRowId"] = (row, sourceRow) => {
    let id: string | undefined;
    for (const { prop, index } of keyParts) {
      const value = prop === undefined ? sourceRow.getCell(index) : row[prop];
      if (value === undefined || value === null || isList(value) || isObject(value))
        return undefined;
      const idSegment = prop === undefined ? String(value).trim() : String(value);
      if (isEmptyCell(idSegment)) return undefined;
      id = id === undefined ? idSegment : `${id}/${idSegment}`;
    }
    return id;
  };
  return { props, getRowId };
}

function createEmptyKeyError(key: readonly string[]): Halt {
  const message = `This row has no id: column ${key.join(" or ")} contains no text or number.`;
  return new Halt("invalid", { code: "bad-key", message, fix: "Enter an id, or remove the row." });
}

function createDuplicateIdError({ name, data }: KindWithDataSource, id: string): Halt {
  return new Halt("invalid", {
    code: "duplicate-id",
    message: `Column ${data.key.join("/")} contains ${formatValueForError(id)}, which is already the id of an earlier ${name}.`,
    fix: "Remove one of the rows, or set key: to a list of columns that are unique together.",
  });
}
