import { ListFilter, Plus, Settings2, Sigma, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Halt, type Kind, type TableRequest } from "../../../kernel-sim";
import { getMemberType } from "../../../workspace/export";
import { Button, IconButton, TextInput } from "../../components";
import { getState, openDialog, openTab } from "../../store";
import { ExportMenu, type ExportData } from "../export-menu";
import { FilterBar } from "../filter/filter-bar";
import { AsOfButton } from "../as-of/as-of-controls";
import { useAsOf } from "../as-of/as-of-position";
import { updateTableView, type TableView } from "../navigation";

interface TableToolbarProps extends Pick<TableView, "conditions"> {
  readonly kind: Kind;
  readonly request: TableRequest;
}

export function TableToolbar({ kind, request, conditions }: TableToolbarProps): ReactNode {
  const { asOfPosition } = useAsOf();
  const [isFilterOpen, setFilterOpen] = useState(false);
  const { from, filter, search = "" } = request;
  const isFiltering = isFilterOpen || Boolean(filter || conditions?.length);
  const loadAllRows = async (): Promise<ExportData> => {
    const { session, principal } = getState();
    const { rows, columns, failures } = await session.getTablePage(request, {
      principal,
      at: asOfPosition,
    });
    // Otherwise a cell that failed to compute would be exported as empty.
    if (failures.size > 0) throw new Halt("failed", [...failures.values()]);
    return {
      rows,
      columns: ["id", ...columns].map((name) => ({ name, type: getMemberType(kind, name) })),
    };
  };
  const toggleFilter = (): void => {
    setFilterOpen(!isFiltering);
    updateTableView(kind.name, { filter: undefined, conditions: undefined });
  };
  return (
    <>
      <div className="toolbar">
        <TextInput
          type="search"
          className="table-search"
          aria-label={`Search ${kind.name}`}
          placeholder="Search"
          value={search}
          onChange={(text) => updateTableView(kind.name, { search: text })}
        />
        <Button variant="ghost" icon={ListFilter} aria-pressed={isFiltering} onClick={toggleFilter}>
          Filter
        </Button>
        {from && (
          <span className="table-source row" data-tone="accent">
            <span className="truncate">
              {from.link} of {from.kind} {from.id}
            </span>
            <IconButton
              size="small"
              icon={X}
              label="Show every object"
              onClick={() => updateTableView(kind.name, { from: undefined })}
            />
          </span>
        )}
        <span className="grow" />
        <AsOfButton />
        <IconButton
          icon={Sigma}
          label="Add a derived column"
          onClick={() => openDialog("add-derived", kind.name)}
        />
        <IconButton
          icon={Settings2}
          label="Edit the kind"
          onClick={() => openTab({ type: "kind-schema", name: kind.name })}
        />
        <ExportMenu name={kind.name} loadData={loadAllRows} />
        <Button
          icon={Plus}
          disabled={asOfPosition !== undefined}
          onClick={() => openDialog("add-object", kind.name)}
        >
          Add row
        </Button>
      </div>
      {isFiltering && <FilterBar kind={kind} filter={filter} conditions={conditions} />}
    </>
  );
}
