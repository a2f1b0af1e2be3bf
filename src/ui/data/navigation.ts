import { create } from "zustand";
import type { TableRequest } from "../../kernel-sim";
import {
  runWithErrorToast,
  getState,
  openTab,
  startReplay,
  setRunSelection,
  showPane,
  showToast,
} from "../store";
import type { FilterCondition } from "./filter/conditions";

/** The filters and sort order of one kind's table. They persist after its tab is closed. */
export type TableView = Pick<TableRequest, "filter" | "search" | "orderBy" | "from"> & {
  /** The menu conditions that generated `filter`; `undefined` if it was typed. */
  readonly conditions?: readonly FilterCondition[];
};

export const CLEARED_FILTERS = {
  filter: undefined,
  conditions: undefined,
  search: undefined,
  from: undefined,
};

export const useTableViews = create<ReadonlyMap<string, TableView>>(() => new Map());

export function updateTableView(kind: string, patch: TableView): void {
  useTableViews.setState(
    (views) => new Map(views).set(kind, { ...views.get(kind), ...patch }),
    true,
  );
}

/** Opens the table of `kind`, restricted to the targets of the link `linkSource`. */
export function openLinkedTable(kind: string, linkSource: NonNullable<TableView["from"]>): void {
  updateTableView(kind, { ...CLEARED_FILTERS, from: linkSource });
  openTab({ type: "kind", name: kind });
}

export function openObject(kind: string, id: string): void {
  openTab({ type: "object", name: `${kind} ${id}` });
}

export function parseObjectTabName(name: string): { kind: string; id: string } {
  const separatorIndex = name.indexOf(" ");
  return { kind: name.slice(0, separatorIndex), id: name.slice(separatorIndex + 1) };
}

/** Replays the Act that last changed `prop`, and selects the line or step that changed it. */
export function showLastChange(kind: string, id: string, prop: string): void {
  const { session, principal } = getState();
  void runWithErrorToast(async () => {
    const lastChange = await session.findLastChange(kind, id, prop, { principal });
    if (lastChange === null)
      return showToast(`No Act in this history has changed ${prop} of ${kind} ${id}.`);
    if (!(await startReplay(lastChange.act.id))) return;
    showPane("Timeline");
    if (lastChange.eventIndex !== undefined)
      setRunSelection({ event: lastChange.eventIndex, place: lastChange.location });
  });
}
