import type { ReactNode } from "react";
import type { Json, Type } from "../../../kernel-sim";
import { formatValue } from "../../components";
import { openObject } from "../navigation";

/** In characters; more than a cell can display. */
const MAX_CELL_LENGTH = 300;

interface CellValueProps {
  /** `undefined` if the value is redacted or could not be computed. */
  readonly value: Json | undefined;
  readonly type?: Type;
  /** For use outside a grid: the value is not truncated, and links are in the tab order. */
  readonly isExpanded?: boolean;
}

export function CellValue({ value, type, isExpanded }: CellValueProps): ReactNode {
  if (value === undefined || value === null) {
    return <span className="cell-none">{value === null ? "null" : "–"}</span>;
  }
  if (type?.type === "ref" && typeof value === "string") {
    return (
      <button
        type="button"
        className="link truncate"
        tabIndex={isExpanded ? 0 : -1}
        onClick={() => openObject(type.kind, value)}
      >
        {value}
      </button>
    );
  }
  const text = formatValue(value, type);
  return isExpanded ? (
    <span className="cell-expanded">{text}</span>
  ) : (
    <span className="truncate">{text.slice(0, MAX_CELL_LENGTH)}</span>
  );
}

/** Displays a value before and after the pending edit-set. */
export function ChangedValue(props: {
  before: Json | undefined;
  after: Json | undefined;
  type?: Type;
}): ReactNode {
  const [oldText, newText] = [props.before, props.after].map((value) =>
    formatValue(value, props.type).slice(0, MAX_CELL_LENGTH),
  );
  return (
    <span className="cell-changed" title={`${oldText} → ${newText}`}>
      <del className="truncate">{oldText}</del>
      <ins className="truncate">{newText}</ins>
    </span>
  );
}
