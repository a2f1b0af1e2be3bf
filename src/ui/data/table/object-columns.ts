import { useMemo } from "react";
import {
  getAuthority,
  listChangedProps,
  getOwnProperty,
  OWNER_PRINCIPAL,
  type Edit,
  type JsonObject,
  type Kind,
  type Row,
} from "../../../kernel-sim";
import { getMemberType } from "../../../workspace/export";
import { formatValue } from "../../components";
import { useRingside } from "../../store";
import { computeColumnWidth, type GridColumn } from "../grid/columns";
import type { TableView } from "../navigation";

interface ObjectColumnOptions extends Pick<TableView, "orderBy"> {
  /** The props that are visible to the principal. */
  readonly propNames: readonly string[];
  readonly sampleRows: readonly Row[];
  readonly edits: ReadonlyMap<string, Edit>;
}

/** Returns columns for the id, the props, and each to-many link that the principal may read. */
export function useObjectColumns(
  kind: Kind,
  { propNames, sampleRows, edits, orderBy }: ObjectColumnOptions,
): GridColumn[] {
  const exportableKinds = useRingside(({ definitions, principal }) =>
    principal === OWNER_PRINCIPAL || definitions.principals.has(principal)
      ? getAuthority(definitions, principal).exports
      : undefined,
  );
  // `propNames` is a new array for each page of rows, so the memo depends on a joined string.
  const joinedNames = ["id", ...propNames].join();
  return useMemo(() => {
    const editedRowTexts = sampleRows
      .flatMap(({ id }) => edits.get(id) ?? [])
      .map((edit) => formatEditCells(kind, edit))
      .filter((cellTexts) => Object.keys(cellTexts).length > 1);
    const valueColumns = joinedNames.split(",").map((name): GridColumn => {
      const type = getMemberType(kind, name);
      const columnWidth = Math.max(
        computeColumnWidth(name, type, sampleRows),
        computeColumnWidth(name, type, editedRowTexts),
      );
      return {
        name,
        type,
        width: columnWidth,
        role: kind.derived.has(name) ? "derived" : undefined,
        sort: orderBy && getOwnProperty(orderBy, name),
      };
    });
    const linkColumns = [...kind.links.values()]
      .filter((link) => link.many && exportableKinds?.has(`${link.kind}.read`))
      .map(({ name }): GridColumn => ({
        name,
        role: "link",
        width: computeColumnWidth(name, undefined, []),
      }));
    return [...valueColumns, ...linkColumns];
  }, [kind, joinedNames, sampleRows, edits, orderBy, exportableKinds]);
}

/**
 * Returns the cell texts of an edited row: a marker before the id, and old values beside new ones.
 */
function formatEditCells(kind: Kind, edit: Edit): JsonObject {
  const formatPropChange = (prop: string): [string, string] => {
    const cellTexts = [edit.before, edit.after].map((objectState) =>
      objectState ? formatValue(getOwnProperty(objectState, prop), getMemberType(kind, prop)) : "",
    );
    return [prop, cellTexts.join("  ")];
  };
  return {
    ...Object.fromEntries(listChangedProps(edit).map(formatPropChange)),
    id: `~ ${edit.id}`,
  };
}
