import { ArrowDown, ArrowUp, Link2, Sigma } from "lucide-react";
import type { ReactNode } from "react";
import { describeType } from "../../../kernel-sim";
import { isNumeric } from "../../../workspace/export";
import type { GridColumn } from "./columns";

interface ColumnHeaderProps {
  readonly column: GridColumn;
  readonly index: number;
  readonly onSort?: (column: GridColumn) => void;
}

export function ColumnHeader({ column, index, onSort }: ColumnHeaderProps): ReactNode {
  const { name, type, role, sort, width } = column;
  const headerContent = (
    <>
      {role === "derived" && <Sigma />}
      {role === "link" && <Link2 />}
      <span className="truncate">{name}</span>
      {sort && (sort === "asc" ? <ArrowUp /> : <ArrowDown />)}
    </>
  );
  return (
    <div
      role="columnheader"
      aria-colindex={index + 1}
      aria-sort={sort && (sort === "asc" ? "ascending" : "descending")}
      data-numeric={isNumeric(type) || undefined}
      title={[role, type && describeType(type), type?.description].filter(Boolean).join(" · ")}
      style={{ width }}
    >
      {onSort && role !== "link" ? (
        <button type="button" onClick={() => onSort(column)}>
          {headerContent}
        </button>
      ) : (
        <span>{headerContent}</span>
      )}
    </div>
  );
}
