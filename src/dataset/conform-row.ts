import { Halt, conformValue, getOwnProperty } from "../kernel-sim";
import type { Json, Kind, Problem, Row } from "../kernel-sim";

/**
 * Returns the props of `kind` from a `row` that another version stored, with defaults applied. A
 * value that does not fit is kept, and reported to `onMismatch`.
 */
export function conformRow(kind: Kind, row: Row, onMismatch?: (problem: Problem) => void): Row {
  const options = {
    subject: `${kind.name} ${row.id}, after applied Acts`,
    outcome: "invalid",
  } as const;
  const conformedRow: Record<string, Json> & Row = { id: row.id };
  for (const [name, type] of kind.props) {
    const value = getOwnProperty<Json>(row, name);
    const isNullable = type.optional || type.type === "json";
    const rawValue = value === null && !isNullable ? undefined : value;
    try {
      conformedRow[name] = conformValue(type, rawValue, options, name);
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      conformedRow[name] = value ?? null;
      const fix =
        rawValue === undefined
          ? `Give \`${name}\` a default, make it optional, or add \`was\` with its previous name.`
          : `Widen the type of ${name}, change the value with an Act, then narrow it again.`;
      onMismatch?.({ code: "unfit-object", message: error.message, fix, ...kind.location });
    }
  }
  return conformedRow;
}
