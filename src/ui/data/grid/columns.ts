import { getOwnProperty, type JsonObject, type Type } from "../../../kernel-sim";
import { formatValue } from "../../components";

export interface GridColumn {
  readonly name: string;
  readonly type?: Type;
  /** `undefined` for a stored prop. */
  readonly role?: "derived" | "link";
  readonly sort?: "asc" | "desc";
  readonly width: number;
}

/** Character widths in the grid's font, where lower case is narrower than digits and capitals. */
const [NARROW_CHARACTER_PX, WIDE_CHARACTER_PX] = [7, 8.6];
const PADDING_PX = 26;
const [MIN_WIDTH_PX, MAX_WIDTH_PX] = [64, 300];
const HEADER_ICONS_PX = 18;
/** The number of rows measured at each end. */
const SAMPLE_ROW_COUNT = 40;

function estimateTextWidth(text: string): number {
  const prefix = text.slice(0, 50);
  const wideCount = prefix.replace(/[a-z .,]/g, "").length;
  return wideCount * WIDE_CHARACTER_PX + (prefix.length - wideCount) * NARROW_CHARACTER_PX;
}

/** Returns a width that fits the header and the first and last `rows`. */
export function computeColumnWidth(
  name: string,
  type: Type | undefined,
  rows: readonly JsonObject[],
): number {
  const sampleRows = [...rows.slice(0, SAMPLE_ROW_COUNT), ...rows.slice(-SAMPLE_ROW_COUNT)];
  const cellWidths = sampleRows.map((row) =>
    estimateTextWidth(formatValue(getOwnProperty(row, name), type)),
  );
  const contentWidth = Math.max(estimateTextWidth(name) + HEADER_ICONS_PX, ...cellWidths);
  return Math.round(Math.min(MAX_WIDTH_PX, Math.max(MIN_WIDTH_PX, contentWidth + PADDING_PX)));
}
