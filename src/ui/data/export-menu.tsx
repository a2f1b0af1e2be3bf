import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { JsonObject } from "../../kernel-sim";
import { toCsv, toJsonRows, type ExportColumn } from "../../workspace/export";
import { downloadFile, IconButton, Menu, MenuItem } from "../components";

export interface ExportData {
  readonly rows: readonly JsonObject[];
  readonly columns: readonly ExportColumn[];
}

const EXPORT_FORMATS = [
  // Without a byte-order mark, Excel does not read a CSV file as UTF-8.
  {
    extension: "csv",
    serialize: ({ rows, columns }: ExportData) => `\uFEFF${toCsv(rows, columns)}`,
  },
  { extension: "json", serialize: ({ rows, columns }: ExportData) => toJsonRows(rows, columns) },
];

export function ExportMenu({
  name,
  loadData,
}: {
  name: string;
  loadData: () => ExportData | Promise<ExportData>;
}): ReactNode {
  return (
    <Menu align="end" trigger={<IconButton icon={Download} label="Export" />}>
      {EXPORT_FORMATS.map(({ extension, serialize }) => (
        <MenuItem
          key={extension}
          onSelect={async () => downloadFile(`${name}.${extension}`, serialize(await loadData()))}
        >
          Export as {extension.toUpperCase()}
        </MenuItem>
      ))}
    </Menu>
  );
}
