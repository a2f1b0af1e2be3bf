import { Plus, Table2 } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import type { Kind } from "../../../kernel-sim";
import { Banner, Button, EmptyState, ProblemList, Progress } from "../../components";
import { openDialog, useRingside } from "../../store";
import "../data.css";
import { EditsNotice } from "../edits/pending-edits";
import { usePendingEdits } from "../edits/use-pending";
import { AsOfBanner } from "../as-of/as-of-controls";
import { updateTableView, CLEARED_FILTERS, useTableViews } from "../navigation";
import { ObjectGrid } from "./object-grid";
import { TableToolbar } from "./table-toolbar";
import { useRows } from "./use-rows";

export default function KindTable({ name }: { name: string }): ReactNode {
  const kind = useRingside((state) => state.definitions.kinds.get(name));
  if (kind) return <KindTableContent kind={kind} />;
  return (
    <EmptyState icon={Table2} title={`Kind ${name} not found`}>
      It was renamed or removed, or ringside.yaml has a problem.
    </EmptyState>
  );
}

function KindTableContent({ kind }: { kind: Kind }): ReactNode {
  const { conditions, ...view } = useTableViews((views) => views.get(kind.name)) ?? {};
  const request = { ...view, kind: kind.name };
  const rows = useRows(request);
  const pendingById = usePendingEdits(kind.name);
  const createdRows = useMemo(
    () =>
      [...pendingById.values()].flatMap(({ before, after }) =>
        before === null && after ? [after] : [],
      ),
    [pendingById],
  );
  const { page, problems } = rows;
  const isFiltered = Boolean(view.filter || view.search || view.from);

  const renderBody = (): ReactNode => {
    if (problems) {
      return (
        <div className="scroll padded stack">
          <ProblemList problems={problems} />
          {(isFiltered || view.orderBy) && <div>{showAllButton}</div>}
        </div>
      );
    }
    if (page === undefined) return <Progress label={`Reading ${kind.name}`} />;
    if (page.total + createdRows.length > 0) {
      return (
        <ObjectGrid
          kind={kind}
          rows={{ ...rows, page }}
          createdRows={createdRows}
          pendingById={pendingById}
          orderBy={view.orderBy}
        />
      );
    }
    if (isFiltered)
      return <EmptyState icon={Table2} title="Nothing matches" action={showAllButton} />;
    const addButton = (
      <Button icon={Plus} onClick={() => openDialog("add-object", kind.name)}>
        Add the first
      </Button>
    );
    return (
      <EmptyState icon={Table2} title={`No ${kind.name} to show`} action={addButton}>
        Objects come from a data file or from Acts. Drop a spreadsheet on the page to import it as a
        kind.
      </EmptyState>
    );
  };
  const clearedView = { ...CLEARED_FILTERS, orderBy: undefined };
  const showAllButton = (
    <Button onClick={() => updateTableView(kind.name, clearedView)}>Show all</Button>
  );

  return (
    <div className="pane data-pane">
      <TableToolbar kind={kind} request={request} conditions={conditions} />
      <AsOfBanner />
      {[...(page?.failures ?? [])].slice(0, 1).map(([prop, { message }]) => (
        <Banner key={prop} tone="warning">
          {prop} has no value in some rows. {message}
        </Banner>
      ))}
      {renderBody()}
      <EditsNotice />
    </div>
  );
}
