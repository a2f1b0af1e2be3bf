import { useMemo, useState, type ReactNode } from "react";
import { isList, isObject, getOwnProperty, type QueryResult, type Type } from "../../../kernel-sim";
import { toTable } from "../../../workspace/export";
import { formatValue, JsonView, pluralize, SegmentedControl } from "../../components";
import { useRingside } from "../../store";
import { ExportMenu } from "../export-menu";
import { CellValue } from "../grid/cell-value";
import { computeColumnWidth } from "../grid/columns";
import { DataGrid } from "../grid/data-grid";
import { Chart } from "./chart";
import { buildPlot } from "./series";

const NUMBER_TYPE: Type = { type: "number" };

type DisplayMode = "Table" | "Bar" | "Line";

export function QueryResultView({ result }: { result: QueryResult }): ReactNode {
  const { value, type } = result;
  const kinds = useRingside((state) => state.definitions.kinds);
  const [selectedMode, setSelectedMode] = useState<DisplayMode>("Table");
  const plot = useMemo(() => buildPlot(value), [value]);
  const table = useMemo(() => {
    const { rows, columns } = toTable(value, { type, kinds });
    const typedColumns = columns.map(({ name, type: declaredType }) => {
      const isNumber = typeof getOwnProperty(rows[0] ?? {}, name) === "number";
      const columnType = declaredType ?? (isNumber ? NUMBER_TYPE : undefined);
      return { name, type: columnType, width: computeColumnWidth(name, columnType, rows) };
    });
    return { rows, columns: typedColumns };
  }, [value, type, kinds]);
  const displayMode = plot ? selectedMode : "Table";

  if (!isList(value) && !isObject(value)) {
    return (
      <output className="query-value scroll padded">
        {formatValue(value, table.columns[0]?.type)}
      </output>
    );
  }
  const renderBody = (): ReactNode => {
    if (plot && displayMode !== "Table") return <Chart plot={plot} chartType={displayMode} />;
    if (isObject(value)) {
      return (
        <div className="scroll padded">
          <JsonView value={value} expandedDepth={2} />
        </div>
      );
    }
    return (
      <DataGrid
        label="Result"
        columns={table.columns}
        rowCount={table.rows.length}
        renderCell={(row, column) => (
          <CellValue
            value={getOwnProperty(table.rows[row] ?? {}, column.name)}
            type={column.type}
          />
        )}
      />
    );
  };
  return (
    <>
      <div className="toolbar">
        <span className="grow muted numeric" role="status">
          {pluralize(table.rows.length, "row")}
        </span>
        {plot && (
          <SegmentedControl<DisplayMode>
            label="Show as"
            value={displayMode}
            options={["Table", "Bar", "Line"]}
            onChange={setSelectedMode}
          />
        )}
        <ExportMenu name="query" loadData={() => table} />
      </div>
      {renderBody()}
    </>
  );
}
