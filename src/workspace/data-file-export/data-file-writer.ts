import { Halt, isJsonEqual, type JsonObject, type Kind, type Row } from "../../kernel-sim";
import { readData } from "../data/read-data";
import { MAX_DATA_LENGTH } from "../data/sheet";
import { formatJsonItems, type ExportColumn } from "../export";

type PropColumn = ExportColumn & { readonly prop: string };

export function getExportColumns({ props, keyProps }: Kind): PropColumn[] {
  const propColumns = [...props].map(([prop, type]) => ({ name: type.column ?? prop, prop, type }));
  return keyProps.length > 0 ? propColumns : [{ name: "id", prop: "id" }, ...propColumns];
}

/**
 * Writes a JSON data file in batches. Throws a `Halt` if `kind` would read a row back differently,
 * or if the file would exceed the size that a workspace can read.
 */
export class DataFileWriter {
  rowCount = 0;
  readonly #columns: readonly PropColumn[];
  #byteCount = 0;

  /** `kind` must have `file` as its data file. */
  constructor(
    private readonly kind: Kind,
    readonly file: string,
    private readonly appendText: (text: string) => void,
  ) {
    this.#columns = getExportColumns(kind);
    this.#writeText("[");
  }

  writeRows(rows: readonly Row[]): void {
    if (rows.length === 0) return;
    const rowsByColumn = rows.map((row): JsonObject =>
      Object.fromEntries(this.#columns.map(({ name, prop }) => [name, row[prop] ?? null])),
    );
    const items = formatJsonItems(rowsByColumn, this.#columns);
    this.#writeText(this.rowCount > 0 ? `,${items}` : items);
    this.#assertRoundTrip(rows, `[${items}]`);
    this.rowCount += rows.length;
  }

  finish(): void {
    this.#writeText("\n]\n");
  }

  #writeText(text: string): void {
    this.#byteCount += new TextEncoder().encode(text).length;
    if (this.#byteCount <= MAX_DATA_LENGTH) return this.appendText(text);
    throw createNotExportableError(
      `the data file of ${this.kind.name} would exceed the limit of ${MAX_DATA_LENGTH} bytes`,
    );
  }

  #assertRoundTrip(expectedRows: readonly Row[], text: string): void {
    const { name } = this.kind;
    const { rows } = readData(
      { kinds: new Map([[name, this.kind]]) },
      new Map([[this.file, text]]),
    );
    const actualRows = rows.get(name) ?? [];
    const mismatchedRow = expectedRows.find((row, index) => !isJsonEqual(row, actualRows[index]));
    if (mismatchedRow === undefined) return;
    throw createNotExportableError(
      `${name} ${JSON.stringify(mismatchedRow.id)} would change when read back from its data file`,
    );
  }
}

export function createNotExportableError(reason: string): Halt {
  return new Halt("invalid", {
    code: "not-exportable",
    message: `Nothing was written: ${reason}.`,
    fix: "Share a zip that includes the journal instead.",
  });
}
