import { useMemo } from "react";
import type { Edit, EditSet, Kind, Row } from "../../../kernel-sim";
import { getPendingEdits, useRequest, useRingside } from "../../store";
import { useAsOf } from "../as-of/as-of-position";

/** Bounded because the edit-set is sent to the worker with each request for derived props. */
const MAX_STAGED_EDITS = 10_000;

/** The edit-set that Apply would commit; `undefined` while a past position is displayed. */
function usePendingEditSet(): EditSet | undefined {
  const edits = useRingside(getPendingEdits);
  return useAsOf(({ asOfPosition }) => asOfPosition === undefined) ? edits : undefined;
}

/** The pending edits of the objects of `kind`, by id. */
export function usePendingEdits(kind: string): ReadonlyMap<string, Edit> {
  const edits = usePendingEditSet();
  return useMemo(
    () => new Map(edits?.filter((edit) => edit.kind === kind).map((edit) => [edit.id, edit])),
    [edits, kind],
  );
}

/** Whether derived props cannot reflect the pending edits: too many, or some are redacted. */
export function useHasStaleDerivedProps(): boolean {
  const edits = usePendingEditSet();
  const isRedacted = useRingside(({ run }) => run?.record.redacted !== undefined);
  return edits !== undefined && (isRedacted || edits.length > MAX_STAGED_EDITS);
}

/**
 * The pending edits of `rows`, with derived props in `before` and `after`. A row with no pending
 * edit also gets an entry, because the inputs of its derived props may change.
 */
export function useEditsWithDerived(
  kind: Kind,
  rows: readonly Row[],
  pendingById: ReadonlyMap<string, Edit>,
): ReadonlyMap<string, Edit> {
  const edits = usePendingEditSet();
  const stagedEdits = useHasStaleDerivedProps() || kind.derived.size === 0 ? undefined : edits;
  const previewId = useRingside(({ run }) => stagedEdits && run?.record.id);
  const ids = stagedEdits?.length ? rows.map(({ id }) => id) : [];
  const { value } = useRequest(
    JSON.stringify([kind.name, previewId, ids]),
    async (session, options) =>
      ids.length === 0
        ? undefined
        : {
            previewId,
            ...(await session.getTablePage(
              { kind: kind.name, where: { id: { in: ids } }, staged: stagedEdits },
              options,
            )),
          },
  );
  return useMemo(() => {
    const stagedRows = new Map(
      value?.previewId === previewId ? value?.rows.map((row) => [row.id, row]) : [],
    );
    return new Map(
      rows.flatMap((row): [string, Edit][] => {
        const [edit, after] = [pendingById.get(row.id), stagedRows.get(row.id)];
        if (after === undefined) return edit ? [[row.id, edit]] : [];
        const before = edit?.before === null ? null : row;
        return [[row.id, { kind: kind.name, id: row.id, before, after }]];
      }),
    );
  }, [kind.name, rows, pendingById, value, previewId]);
}
