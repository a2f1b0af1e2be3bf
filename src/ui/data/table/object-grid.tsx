import { ArrowRight } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import type { Edit, Kind, Row, TablePage } from "../../../kernel-sim";
import { pluralize } from "../../components";
import { PendingEdits } from "../edits/pending-edits";
import { isEditable, PropEditor, PropValue } from "../edits/prop-value";
import { stageEdit } from "../edits/staged-edits";
import { useEditsWithDerived } from "../edits/use-pending";
import type { GridColumn } from "../grid/columns";
import type { GridCursor } from "../grid/cursor";
import { DataGrid } from "../grid/data-grid";
import { useAsOf } from "../as-of/as-of-position";
import { updateTableView, openLinkedTable, openObject, type TableView } from "../navigation";
import { CellActions } from "./cell-actions";
import { useObjectColumns } from "./object-columns";
import { ROWS_PER_BLOCK, type RowWindow } from "./use-rows";

interface ObjectGridProps extends Pick<TableView, "orderBy"> {
  readonly kind: Kind;
  readonly rows: RowWindow & { readonly page: TablePage };
  readonly pendingById: ReadonlyMap<string, Edit>;
  /** The objects that the pending edit-set would create. They are listed first. */
  readonly createdRows: readonly Row[];
}

const CHANGE_MARKERS = { create: "+", update: "~", delete: "−" };

function getChangeType(edit: Edit | undefined): keyof typeof CHANGE_MARKERS | undefined {
  return edit && (edit.before === null ? "create" : edit.after === null ? "delete" : "update");
}

export function ObjectGrid({
  kind,
  rows,
  pendingById,
  createdRows,
  orderBy,
}: ObjectGridProps): ReactNode {
  const isLatestPosition = useAsOf(({ asOfPosition }) => asOfPosition === undefined);
  const [cursor, setCursor] = useState<GridCursor>();
  const [editingCell, setEditingCell] = useState<{ id: string; prop: string }>();
  // The initial rows stay in the width sample, so that scrolling never narrows a column below them.
  const [initialRows] = useState(rows.page.rows);
  const [createdOffset, setCreatedOffset] = useState(0);
  const nearbyRows = useMemo(
    () => [
      ...createdRows.slice(createdOffset, createdOffset + 2 * ROWS_PER_BLOCK),
      ...rows.page.rows,
    ],
    [createdRows, createdOffset, rows.page.rows],
  );
  const sampleRows = useMemo(() => [...initialRows, ...nearbyRows], [initialRows, nearbyRows]);
  const edits = useEditsWithDerived(kind, nearbyRows, pendingById);
  const columns = useObjectColumns(kind, {
    propNames: rows.page.columns,
    sampleRows,
    edits,
    orderBy,
  });

  const getRow = (index: number): Row | undefined =>
    createdRows[index] ?? rows.getRow(index - createdRows.length);
  const getEdit = (index: number): Edit | undefined => {
    const row = getRow(index);
    return row && pendingById.get(row.id);
  };
  const canChange = (row: Row): boolean =>
    isLatestPosition && pendingById.get(row.id)?.after !== null;
  const followLink = ({ id }: Row, link: string): void =>
    openLinkedTable(kind.links.get(link)?.kind ?? "", { kind: kind.name, id, link });
  const activateCell = (cell: GridCursor): void => {
    const [row, column] = [getRow(cell.row), columns[cell.column]];
    if (row === undefined || column === undefined) return;
    if (column.role === "link") followLink(row, column.name);
    else if (canChange(row) && isEditable(kind, column.name))
      setEditingCell({ id: row.id, prop: column.name });
    else openObject(kind.name, row.id);
  };
  const deleteRow = (index: number): void => {
    const row = getRow(index);
    if (row && canChange(row)) void stageEdit(kind.name, "delete", { id: row.id });
  };
  const toggleSort = ({ name, sort }: GridColumn): void =>
    updateTableView(kind.name, {
      orderBy: sort === "desc" ? undefined : { [name]: sort ? "desc" : "asc" },
    });

  const renderCell = (index: number, { name, role }: GridColumn): ReactNode => {
    const row = getRow(index);
    if (row === undefined) return null;
    if (role === "link") {
      return (
        <button
          type="button"
          className="cell-link link row"
          tabIndex={-1}
          aria-label={`${name} of ${row.id}`}
          onClick={() => followLink(row, name)}
        >
          {name} <ArrowRight />
        </button>
      );
    }
    const valueProps = { kind, row, prop: name, edit: edits.get(row.id) };
    if (editingCell?.id === row.id && editingCell.prop === name)
      return <PropEditor {...valueProps} onDone={() => setEditingCell(undefined)} />;
    const changeType = name === "id" ? getChangeType(pendingById.get(row.id)) : undefined;
    return (
      <>
        {changeType && (
          <span className="cell-sign" role="img" aria-label={changeType}>
            {CHANGE_MARKERS[changeType]}
          </span>
        )}
        <PropValue {...valueProps} />
      </>
    );
  };

  const currentRow = cursor && getRow(cursor.row);
  const prop = (cursor && columns[cursor.column]?.name) ?? "id";
  return (
    <>
      <DataGrid
        label={kind.name}
        columns={columns}
        rowCount={createdRows.length + rows.page.total}
        renderCell={renderCell}
        getRowChange={(index) => getChangeType(getEdit(index))}
        cursor={cursor}
        onCursorChange={setCursor}
        onActivate={activateCell}
        onDelete={deleteRow}
        onSort={toggleSort}
        onScroll={(index) => {
          setCreatedOffset(Math.min(createdRows.length, index - (index % ROWS_PER_BLOCK)));
          rows.scrollToRow(Math.max(0, index - createdRows.length));
        }}
      />
      <div className="table-foot row">
        <span className="truncate muted numeric" role="status">
          {pluralize(rows.page.total, "object")}
        </span>
        <PendingEdits kind={kind} count={pendingById.size} />
        <span className="grow" />
        {currentRow && (
          <CellActions
            kind={kind}
            id={currentRow.id}
            prop={prop}
            canChange={canChange(currentRow)}
            onEdit={() => activateCell(cursor)}
          />
        )}
      </div>
    </>
  );
}
