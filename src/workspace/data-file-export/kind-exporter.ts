import { isJsonEqual, type Row } from "../../kernel-sim";
import type { DataFileWriter } from "./data-file-writer";

const ROWS_PER_WRITE = 1000;

/**
 * Compares one kind's objects with the rows of its data file, and starts a new file at the first
 * difference. A kind that equals its data file writes nothing.
 */
export class KindExporter {
  #fileRows: readonly Row[];
  #matchedRowCount = 0;
  #writer: DataFileWriter | undefined;

  constructor(
    readonly kindName: string,
    fileRows: readonly Row[],
    private readonly openWriter: () => DataFileWriter,
  ) {
    this.#fileRows = fileRows;
  }

  addRows(rows: readonly Row[]): void {
    const matchesFileRow = (row: Row, index: number): boolean =>
      isJsonEqual(row, this.#fileRows[this.#matchedRowCount + index]);
    if (this.#writer === undefined && rows.every(matchesFileRow))
      this.#matchedRowCount += rows.length;
    else this.#getWriter().writeRows(rows);
  }

  finish(): void {
    if (this.#writer !== undefined || this.#matchedRowCount < this.#fileRows.length)
      this.#getWriter().finish();
    this.#fileRows = [];
  }

  /** The first call writes the rows that matched, and releases the data file's rows. */
  #getWriter(): DataFileWriter {
    if (this.#writer !== undefined) return this.#writer;
    this.#writer = this.openWriter();
    for (let start = 0; start < this.#matchedRowCount; start += ROWS_PER_WRITE) {
      const end = Math.min(start + ROWS_PER_WRITE, this.#matchedRowCount);
      this.#writer.writeRows(this.#fileRows.slice(start, end));
    }
    this.#fileRows = [];
    return this.#writer;
  }
}
