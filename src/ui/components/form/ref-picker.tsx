import type { ReactNode } from "react";
import { useRequest, useRingside } from "../../store";
import { Picker } from "../controls/picker";
import { formatObjectSummary, getObjectTitle } from "./object-title";

const MAX_ROWS_PER_QUERY = 30;

interface RefPickerProps {
  readonly kind: string;
  /** An object id, or search text. */
  readonly value: string;
  readonly onChange: (id: string) => void;
  readonly label?: string;
}

/** Searches the objects of a kind that the principal may read, by id and by name. */
export function RefPicker({ kind: kindName, value, onChange, label }: RefPickerProps): ReactNode {
  const kind = useRingside((state) => state.definitions.kinds.get(kindName));
  const { value: rows = [] } = useRequest(`${kindName} ${value}`, async (session, options) => {
    const request = { kind: kindName, derived: [], limit: MAX_ROWS_PER_QUERY };
    const [idMatches, searchMatches] = await Promise.all([
      session.getTablePage({ ...request, where: { id: value } }, options),
      session.getTablePage({ ...request, search: value }, options),
    ]);
    // Once `value` is an exact id, also suggest the objects that do not match it.
    const unfilteredPage =
      idMatches.total > 0 ? await session.getTablePage(request, options) : undefined;
    const combinedRows = [
      ...idMatches.rows,
      ...searchMatches.rows,
      ...(unfilteredPage?.rows ?? []),
    ];
    return [...new Map(combinedRows.map((row) => [row.id, row])).values()];
  });
  const suggestions = rows.map((row) => ({
    value: row.id,
    detail: getObjectTitle(row, kind) ?? formatObjectSummary(row),
  }));
  const detail = suggestions.find((suggestion) => suggestion.value === value)?.detail;
  return (
    <Picker
      label={label}
      placeholder={`Search ${kindName} objects`}
      value={value}
      detail={detail}
      suggestions={suggestions}
      onChange={onChange}
    />
  );
}
