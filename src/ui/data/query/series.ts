import { isList, isObject, getOwnProperty, type Json } from "../../../kernel-sim";
import { toTable } from "../../../workspace/export";

/** A query result as labels and numeric series. */
export interface Plot {
  readonly labels: readonly string[];
  readonly series: readonly {
    readonly name: string;
    readonly values: readonly (number | null)[];
  }[];
}

const MAX_POINTS = 500;
const MAX_SERIES = 4;

/**
 * Accepts rows of one label and up to `MAX_SERIES` numbers, `[label, number]` pairs, or a map from
 * labels to numbers. Returns `undefined` for any other `value`.
 */
export function buildPlot(value: Json): Plot | undefined {
  const items = isObject(value) ? Object.entries(value) : value;
  if (!isList(items) || items.length < 2 || items.length > MAX_POINTS) return undefined;
  const isPair = (item: Json): item is readonly [Json, Json] => isList(item) && item.length === 2;
  const { rows, columns } = toTable(
    items.every(isPair) ? items.map(([label, itemValue]) => ({ label, value: itemValue })) : items,
  );

  const columnValues = columns.map(({ name }) => ({
    name,
    values: rows.map((row) => getOwnProperty(row, name) ?? null),
  }));
  const isNumericColumn = ({ values }: (typeof columnValues)[number]): boolean =>
    values.some((value) => value !== null) &&
    values.every((value) => value === null || typeof value === "number");
  // If all columns are numeric, such as years and totals, the first one provides the labels.
  const labelColumn = columnValues.find((column) => !isNumericColumn(column)) ?? columnValues[0];
  const series = columnValues.filter((column) => column !== labelColumn);
  if (
    labelColumn === undefined ||
    labelColumn.values.some((value) => isList(value) || isObject(value))
  )
    return undefined;
  if (series.length === 0 || series.length > MAX_SERIES || !series.every(isNumericColumn))
    return undefined;
  return { labels: labelColumn.values.map(String), series: series as Plot["series"] };
}

/** Returns round axis ticks that span zero and all values. */
export function computeTicks({ series }: Plot): number[] {
  const values = series.flatMap((column) => column.values.map((value) => value ?? 0));
  const [minValue, maxValue] = [Math.min(0, ...values), Math.max(0, ...values)];
  const roughStep = maxValue / 4 - minValue / 4 || 0.25;
  const magnitude = 10 ** Math.floor(Math.log10(roughStep));
  const tickInterval =
    ([1, 2, 2.5, 5].find((factor) => factor * magnitude >= roughStep) ?? 10) * magnitude;
  const firstMultiple = Math.floor(minValue / tickInterval);
  const lastMultiple = Math.max(firstMultiple + 1, Math.ceil(maxValue / tickInterval));
  return Array.from(
    { length: lastMultiple - firstMultiple + 1 },
    (_, index) => (firstMultiple + index) * tickInterval,
  );
}
