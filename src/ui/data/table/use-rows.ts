import { useState } from "react";
import type { Problem, Row, TablePage, TableRequest } from "../../../kernel-sim";
import { useRequest } from "../../store";
import { useAsOf } from "../as-of/as-of-position";

/** Rows are fetched three blocks at a time: the visible one, and one on each side. */
export const ROWS_PER_BLOCK = 80;

export interface RowWindow {
  readonly page?: TablePage;
  readonly problems?: readonly Problem[];
  /** Returns `undefined` while the row is loading. */
  readonly getRow: (index: number) => Row | undefined;
  readonly scrollToRow: (index: number) => void;
}

/** Fetches the rows of a table that are near the visible ones. */
export function useRows(request: TableRequest): RowWindow {
  const { asOfPosition } = useAsOf();
  const [blockIndex, setBlockIndex] = useState(0);
  const offset = Math.max(0, blockIndex - 1) * ROWS_PER_BLOCK;
  const { value, problems } = useRequest(
    JSON.stringify([request, asOfPosition, offset]),
    async (session, options) => ({
      offset,
      page: await session.getTablePage(
        { ...request, offset, limit: 3 * ROWS_PER_BLOCK },
        { ...options, at: asOfPosition },
      ),
    }),
  );
  return {
    page: value?.page,
    problems,
    getRow: (index) => value?.page.rows[index - value.offset],
    scrollToRow: (index) => setBlockIndex(Math.floor(index / ROWS_PER_BLOCK)),
  };
}
