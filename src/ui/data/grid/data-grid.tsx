import { useVirtualizer } from "@tanstack/react-virtual";
import {
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useRef,
  type KeyboardEvent,
  type ReactNode,
} from "react";
import { isNumeric } from "../../../workspace/export";
import type { GridColumn } from "./columns";
import { moveCursor, type GridCursor } from "./cursor";
import "./grid.css";
import { ColumnHeader } from "./column-header";
import { useAddedColumn } from "./use-added-column";

const ROW_HEIGHT = 30;

interface DataGridProps {
  readonly label: string;
  readonly columns: readonly GridColumn[];
  readonly rowCount: number;
  readonly renderCell: (row: number, column: GridColumn, index: number) => ReactNode;
  /** Returns how the pending edit-set would change a row. */
  readonly getRowChange?: (row: number) => string | undefined;
  readonly cursor?: GridCursor;
  readonly onCursorChange?: (cursor: GridCursor) => void;
  /** Called on Enter, F2 or a double click. */
  readonly onActivate?: (cursor: GridCursor) => void;
  readonly onDelete?: (row: number) => void;
  readonly onSort?: (column: GridColumn) => void;
  /** Called with the index of the first rendered row. */
  readonly onScroll?: (row: number) => void;
}

/** A virtualized table. It fills the free space of a `.pane`. */
export function DataGrid(props: DataGridProps): ReactNode {
  const {
    label,
    columns,
    rowCount,
    renderCell,
    getRowChange,
    cursor,
    onCursorChange,
    onActivate,
    onDelete,
    onSort,
  } = props;
  const id = useId();
  const scrollRef = useRef<HTMLDivElement>(null);
  const getScrollElement = (): HTMLDivElement | null => scrollRef.current;
  // oxlint-disable-next-line react/incompatible-library -- the page does not use React Compiler
  const rowVirtualizer = useVirtualizer({
    count: rowCount,
    getScrollElement,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: ROW_HEIGHT,
    scrollPaddingStart: ROW_HEIGHT,
    overscan: 5,
  });
  const columnVirtualizer = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement,
    estimateSize: (index) => columns[index]?.width ?? 0,
    overscan: 8,
  });
  const columnWidthsKey = columns.map(({ width }) => width).join();
  useLayoutEffect(() => columnVirtualizer.measure(), [columnVirtualizer, columnWidthsKey]);
  const addedColumn = useAddedColumn(columns);
  useEffect(() => {
    if (addedColumn !== undefined) columnVirtualizer.scrollToIndex(addedColumn.index);
  }, [columnVirtualizer, addedColumn]);
  const visibleRows = rowVirtualizer.getVirtualItems();
  const visibleColumns = columnVirtualizer.getVirtualItems().flatMap(({ index }) => {
    const column = columns[index];
    return column ? { column, index } : [];
  });
  const paddingLeft = columnVirtualizer.getVirtualItems()[0]?.start;
  const firstRowIndex = visibleRows[0]?.index ?? 0;
  const reportScroll = useEffectEvent((row: number) => props.onScroll?.(row));
  useEffect(() => reportScroll(firstRowIndex), [firstRowIndex]);

  const handleKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== scrollRef.current || onCursorChange === undefined || rowCount === 0)
      return;
    const pageSize = Math.floor(scrollRef.current.clientHeight / ROW_HEIGHT) - 1;
    const nextCursor = moveCursor(event, cursor ?? { row: firstRowIndex - 1, column: 0 }, {
      rowCount,
      columnCount: columns.length,
      pageSize,
    });
    const isUnmodified = !event.ctrlKey && !event.metaKey;
    if (nextCursor) {
      onCursorChange(nextCursor);
      rowVirtualizer.scrollToIndex(nextCursor.row);
      columnVirtualizer.scrollToIndex(nextCursor.column);
    } else if (cursor && isUnmodified && (event.key === "Enter" || event.key === "F2"))
      onActivate?.(cursor);
    else if (cursor && event.key === "Delete") onDelete?.(cursor.row);
    else return;
    event.preventDefault();
  };
  const isCursorVisible =
    visibleRows.some(({ index }) => index === cursor?.row) &&
    visibleColumns.some(({ index }) => index === cursor?.column);

  return (
    <div
      ref={scrollRef}
      className="grid"
      role="grid"
      aria-label={label}
      aria-rowcount={rowCount + 1}
      aria-colcount={columns.length}
      aria-activedescendant={isCursorVisible ? id : undefined}
      tabIndex={0}
      onKeyDown={handleKeyDown}
    >
      <div
        className="grid-sheet"
        role="rowgroup"
        style={{ width: columnVirtualizer.getTotalSize(), height: rowVirtualizer.getTotalSize() }}
      >
        <div
          className="grid-head"
          role="row"
          aria-rowindex={1}
          style={{ height: ROW_HEIGHT, paddingLeft }}
        >
          {visibleColumns.map(({ column, index }) => (
            <ColumnHeader key={column.name} column={column} index={index} onSort={onSort} />
          ))}
        </div>
        {visibleRows.map(({ index: row, start }) => (
          <div
            key={row}
            className="grid-row"
            role="row"
            aria-rowindex={row + 2}
            data-change={getRowChange?.(row)}
            style={{ top: start, height: ROW_HEIGHT, paddingLeft }}
          >
            {visibleColumns.map(({ column, index }) => {
              const isCurrent = cursor?.row === row && cursor.column === index;
              return (
                <div
                  key={column.name}
                  id={isCurrent ? id : undefined}
                  role="gridcell"
                  aria-colindex={index + 1}
                  aria-selected={isCurrent}
                  data-numeric={isNumeric(column.type) || undefined}
                  style={{ width: column.width }}
                  onPointerDown={() => isCurrent || onCursorChange?.({ row, column: index })}
                  onDoubleClick={() => onActivate?.({ row, column: index })}
                >
                  {renderCell(row, column, index)}
                </div>
              );
            })}
          </div>
        ))}
      </div>
    </div>
  );
}
