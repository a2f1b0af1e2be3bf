import type { KeyRange } from "./storage";

export interface SqlQuery {
  readonly text: string;
  readonly values: (string | number)[];
}

/**
 * Builds the query for `JournalStorage.scan`. `parameterPrefix` precedes the number of a parameter:
 * `?` in SQLite, and `$` in PostgreSQL.
 */
export function buildScanQuery(keyRange: KeyRange, parameterPrefix: "?" | "$"): SqlQuery {
  const { from, to, limit = Infinity, maxBytes = Infinity, reverse } = keyRange;
  const values: SqlQuery["values"] = [];
  const bindValue = (value: string | number): string => parameterPrefix + values.push(value);
  const [fromSql, toSql] = [bindValue(from), bindValue(to)];
  const orderSql = `ORDER BY key ${reverse ? "DESC" : "ASC"}`;
  const limitSql = limit === Infinity ? "" : `LIMIT ${bindValue(limit)}`;
  let conditionSql = `key >= ${fromSql} AND key < ${toSql}`;

  if (maxBytes !== Infinity) {
    // `octet_length` reads only the header of a value, and `LIMIT 1` ends the index scan early.
    const lastKeySql = `(SELECT key FROM (
      SELECT key, sum(octet_length(value)) OVER (${orderSql} ROWS UNBOUNDED PRECEDING) AS byte_count
      FROM ringside_journal WHERE ${conditionSql} ${limitSql}
    ) AS totals WHERE byte_count >= ${bindValue(Math.ceil(maxBytes))} LIMIT 1)`;
    // Each side has one bound, as SQLite would otherwise use only one of them for the index scan.
    conditionSql = reverse
      ? `key >= coalesce(${lastKeySql}, ${fromSql}) AND key < ${toSql}`
      : `key >= ${fromSql} AND key < coalesce(${lastKeySql} || ' ', ${toSql})`;
  }
  return {
    text: `SELECT key, value FROM ringside_journal WHERE ${conditionSql} ${orderSql} ${limitSql}`,
    values,
  };
}
