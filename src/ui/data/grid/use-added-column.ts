import { useState } from "react";
import type { GridColumn } from "./columns";

/** The most recently added column, so that the grid can scroll to it. */
export function useAddedColumn(columns: readonly GridColumn[]): { index: number } | undefined {
  const names = columns.map(({ name }) => name);
  const [snapshot, setSnapshot] = useState<{ names: string[]; addedColumn?: { index: number } }>({
    names,
  });
  if (names.length !== snapshot.names.length) {
    const index = names.findIndex((name, nameIndex) => name !== snapshot.names[nameIndex]);
    setSnapshot({
      names,
      addedColumn: names.length === snapshot.names.length + 1 ? { index } : undefined,
    });
  }
  return snapshot.addedColumn;
}
