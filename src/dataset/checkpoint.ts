import { getOwnProperty, type HashText, type Json, type Row } from "../kernel-sim";
import {
  EMPTY_TABLES,
  TABLE_NAMES,
  type Dataset,
  type KindLayout,
  type TableName,
} from "./dataset";

/**
 * A stored `Dataset`. Each column is a list of content-addressed chunks, so a checkpoint stores only
 * the parts of the columns that have changed since an earlier one.
 */
export interface Checkpoint extends Omit<Dataset, "kinds"> {
  readonly position: number;
  readonly kinds: readonly (KindLayout & { readonly tables: Record<TableName, EncodedTable> })[];
}

interface EncodedTable {
  readonly rowCount: number;
  readonly byteCount: number;
  /** The chunks of `id`, then those of each prop that any row has. */
  readonly columns: readonly (readonly [name: string, chunkHashes: readonly string[]])[];
}

/** Consecutive values of one column, and the indexes of those that are absent from their rows. */
type ChunkContent = [values: Json[], absentIndexes: number[]];

export type Chunk = readonly [hash: string, text: string];

export interface ChunkStore {
  readChunks(hashes: readonly string[]): Promise<readonly string[]>;
  writeChunks(chunks: readonly Chunk[]): Promise<void>;
}

const AVERAGE_CHUNK_ROWS = 2048;
/** A longer chunk is split, unless it holds one value. */
const MAX_CHUNK_BYTES = 2 ** 20;
const CHUNKS_PER_READ = 16;
const BYTES_PER_WRITE = 4 * 2 ** 20;
const CHUNK_HASH_LENGTH = 32;

/** Returns the size of the objects in `checkpoint`, which determines the cost of loading it. */
export function getCheckpointBytes({ kinds }: Checkpoint): number {
  return kinds.reduce((byteCount, { tables }) => byteCount + tables.rows.byteCount, 0);
}

/** Reads and writes the checkpoints of one task. It does not write what it has read. */
export class CheckpointCodec {
  readonly #encodedTables = new WeakMap<readonly Row[], EncodedTable>();
  readonly #storedHashes = new Set<string>();
  #pendingChunks: Chunk[] = [];
  #pendingBytes = 0;

  constructor(
    private readonly chunkStore: ChunkStore,
    private readonly hashText: HashText,
  ) {}

  /** The tables that are not in `tableNames` are returned empty. */
  async decode(
    { position: _position, ...checkpoint }: Checkpoint,
    tableNames: readonly TableName[] = TABLE_NAMES,
  ): Promise<Dataset> {
    const kinds = [];
    for (const { tables: encodedTables, ...layout } of checkpoint.kinds) {
      const tables = { ...EMPTY_TABLES };
      for (const name of tableNames) tables[name] = await this.#decodeTable(encodedTables[name]);
      kinds.push({ ...layout, tables });
    }
    return { ...checkpoint, kinds };
  }

  /** Writes the chunks of `dataset`, and returns the checkpoint that refers to them. */
  async encode(dataset: Dataset, position: number): Promise<Checkpoint> {
    const kinds = [];
    for (const { tables, ...layout } of dataset.kinds) {
      const columnNames = ["id", ...layout.props.map(({ name }) => name)];
      const encodedTables = {} as Record<TableName, EncodedTable>;
      for (const name of TABLE_NAMES)
        encodedTables[name] = await this.#encodeTable(tables[name], columnNames);
      kinds.push({ ...layout, tables: encodedTables });
    }
    await this.#flushChunks();
    return { ...dataset, position, kinds };
  }

  async #decodeTable(encodedTable: EncodedTable): Promise<readonly Row[]> {
    const { rowCount, columns } = encodedTable;
    // Copies of one template share a hidden class, which keeps reading them fast.
    const template = Object.fromEntries(columns.map(([name]) => [name, null]));
    const rows = Array.from({ length: rowCount }, () => ({ ...template }) as Record<string, Json>);
    for (const [name, hashes] of columns) {
      let rowIndex = 0;
      for (let offset = 0; offset < hashes.length; offset += CHUNKS_PER_READ) {
        const batchHashes = hashes.slice(offset, offset + CHUNKS_PER_READ);
        for (const text of await this.chunkStore.readChunks(batchHashes)) {
          const [values, absentIndexes] = JSON.parse(text) as ChunkContent;
          const chunkRows = rows.slice(rowIndex, (rowIndex += values.length));
          chunkRows.forEach((row, index) => (row[name] = values[index] ?? null));
          for (const index of absentIndexes) delete chunkRows[index]?.[name];
        }
      }
      for (const hash of hashes) this.#storedHashes.add(hash);
    }
    this.#encodedTables.set(rows as Row[], encodedTable);
    return rows as Row[];
  }

  async #encodeTable(rows: readonly Row[], columnNames: readonly string[]): Promise<EncodedTable> {
    const knownTable = this.#encodedTables.get(rows);
    if (knownTable !== undefined) return knownTable;
    const segments = splitAtContentBoundaries(rows);
    const columns: [string, string[]][] = [];
    let byteCount = 0;
    for (const name of columnNames) {
      if (!rows.some((row) => Object.hasOwn(row, name))) continue;
      const hashes: string[] = [];
      for (const segment of segments) {
        for (const text of serializeColumn(segment, name)) {
          byteCount += text.length;
          hashes.push(await this.#addChunk(text));
        }
      }
      columns.push([name, hashes]);
    }
    const encodedTable = { rowCount: rows.length, byteCount, columns };
    this.#encodedTables.set(rows, encodedTable);
    return encodedTable;
  }

  async #addChunk(text: string): Promise<string> {
    const hash = this.hashText(text).slice(0, CHUNK_HASH_LENGTH);
    if (this.#storedHashes.has(hash)) return hash;
    this.#storedHashes.add(hash);
    this.#pendingChunks.push([hash, text]);
    this.#pendingBytes += text.length;
    if (this.#pendingBytes >= BYTES_PER_WRITE) await this.#flushChunks();
    return hash;
  }

  async #flushChunks(): Promise<void> {
    const chunks = this.#pendingChunks;
    [this.#pendingChunks, this.#pendingBytes] = [[], 0];
    if (chunks.length > 0) await this.chunkStore.writeChunks(chunks);
  }
}

/** Boundaries depend on the ids, so that adding or deleting a row changes only its own segment. */
function splitAtContentBoundaries(rows: readonly Row[]): (readonly Row[])[] {
  const segments: (readonly Row[])[] = [];
  let startIndex = 0;
  rows.forEach(({ id }, rowIndex) => {
    if (rowIndex < rows.length - 1 && computeFnvHash(id) % AVERAGE_CHUNK_ROWS !== 0) return;
    segments.push(rows.slice(startIndex, (startIndex = rowIndex + 1)));
  });
  return segments;
}

/** The high bits of 32-bit FNV-1a. */
function computeFnvHash(text: string): number {
  let hash = 0x81_1c_9d_c5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x1_00_01_93);
  return hash >>> 12;
}

function serializeColumn(rows: readonly Row[], name: string): string[] {
  const values = rows.map((row) => getOwnProperty<Json>(row, name));
  const absentIndexes: number[] = [];
  values.forEach((value, index) => value === undefined && absentIndexes.push(index));
  const text = JSON.stringify([values, absentIndexes]);
  if (text.length <= MAX_CHUNK_BYTES || rows.length === 1) return [text];
  const middleIndex = rows.length >> 1;
  return [rows.slice(0, middleIndex), rows.slice(middleIndex)].flatMap((half) =>
    serializeColumn(half, name),
  );
}
