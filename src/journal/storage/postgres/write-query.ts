import type { StorageEntry, WriteBatch } from "../storage";

// One statement is one transaction. Each part waits for the previous one, so every writer acquires
// its locks in the same order. `FOR UPDATE` waits for a concurrent writer of the expected key, and
// then compares the value that it committed.
const WRITE_BATCH_SQL = `
  WITH expected AS (
    SELECT FROM ringside_journal WHERE key = $6 AND value = $7 FOR UPDATE
  ), precondition AS (
    SELECT WHERE $6 IS NULL OR EXISTS (SELECT FROM expected)
  ), added AS (
    INSERT INTO ringside_journal SELECT * FROM unnest($1::text[], $2::text[])
    WHERE EXISTS (SELECT FROM precondition) RETURNING 1
  ), replaced AS (
    INSERT INTO ringside_journal SELECT * FROM unnest($3::text[], $4::text[])
    WHERE EXISTS (SELECT FROM precondition) AND (SELECT count(*) FROM added) >= 0
    ON CONFLICT (key) DO UPDATE SET value = excluded.value RETURNING 1
  ), removed AS (
    DELETE FROM ringside_journal WHERE key = ANY($5)
    AND EXISTS (SELECT FROM precondition) AND (SELECT count(*) FROM replaced) >= 0
  )
  SELECT FROM precondition`;

const TEXT_TYPE_OID = 25;

/** The query returns one row if `expect` holds, and fails if a key in `add` exists. */
export function buildWriteQuery({ expect, add = [], put = [], remove = [] }: WriteBatch): {
  text: string;
  values: unknown[];
} {
  // One statement may change a row only once.
  const putValues = new Map(put);
  for (const key of remove) putValues.delete(key);
  return {
    text: WRITE_BATCH_SQL,
    values: [
      ...encodeColumns(add),
      ...encodeColumns([...putValues]),
      remove,
      expect?.[0],
      expect?.[1],
    ],
  };
}

/** Rows are inserted, and therefore locked, in key order. */
function encodeColumns(entries: readonly StorageEntry[]): Buffer[] {
  const sortedEntries = [...entries].sort(([key], [otherKey]) => (key < otherKey ? -1 : 1));
  return [sortedEntries.map(([key]) => key), sortedEntries.map(([, value]) => value)].map(
    encodeTextArray,
  );
}

/**
 * Encodes a `text[]` in PostgreSQL's binary format. The text format escapes every quote in the JSON,
 * which blocks the event loop for seconds on a large value.
 */
function encodeTextArray(texts: readonly string[]): Buffer {
  // The dimension count, a flag for nulls, the element type, the length and the lower bound.
  const headerFields = [1, 0, TEXT_TYPE_OID, texts.length, 1];
  const textByteCount = texts.reduce((total, text) => total + Buffer.byteLength(text), 0);
  const buffer = Buffer.allocUnsafe(4 * (headerFields.length + texts.length) + textByteCount);
  let offset = 0;
  for (const field of headerFields) offset = buffer.writeInt32BE(field, offset);
  for (const text of texts) {
    const byteCount = buffer.write(text, offset + 4);
    offset = buffer.writeInt32BE(byteCount, offset) + byteCount;
  }
  return buffer;
}
