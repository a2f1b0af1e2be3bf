import { Halt, type Problem } from "../../../kernel-sim";
import type { FormatConventions, InferredConventions } from "./conventions";

/** The column information needed to parse a cell. */
export interface ColumnContext {
  readonly header: string;
  /** Absent for JSON, which has its own `null`, so `""` and `"NULL"` are ordinary text there. */
  readonly delimiter?: string;
  /** The conventions that the kind declares. */
  readonly declaredConventions: FormatConventions;
  /**
   * Infers conventions from the cells. Scans the whole file, so call it only for an ambiguous cell.
   */
  readonly inferConventions: () => InferredConventions;
}

export function createCellError(
  column: ColumnContext,
  code: Problem["code"],
  cause: string,
  fix: string,
): Halt {
  return new Halt("invalid", { code, message: `Column ${column.header} ${cause}.`, fix });
}
