import { getMembers, type Definitions, type ValueType } from "../../../kernel-sim";
import { isNumeric } from "../../../workspace/export";

type Kinds = Definitions["kinds"];

export const MEASURE_LABELS = {
  count: "Count",
  sum: "Total",
  avg: "Average",
  min: "Lowest",
  max: "Highest",
} as const;

/**
 * An aggregate query built from menus, such as the total `price` of `Product` by `supplier.name`.
 */
export interface SummaryQuery {
  readonly kind: string;
  readonly measure: keyof typeof MEASURE_LABELS;
  /** A name from `listNumericProps`. Not needed for `count`. */
  readonly amount?: string;
  /** The `label` of an item of `listGroupings`. Default: one value for all objects. */
  readonly groupBy?: string;
}

interface Grouping {
  readonly label: string;
  /** The expression for the group key of an object `x`. */
  readonly key: string;
  /** Periods are sorted chronologically; other groups by descending value. */
  readonly isPeriod: boolean;
}

const GROUPABLE_TYPES = new Set(["string", "enum", "boolean", "ref", "integer"]);
/** The length of the prefix of an ISO date that identifies each period. */
const PERIOD_PREFIX_LENGTHS = { year: 4, month: 7, day: 10 };

function listMemberTypes(kind: string, kinds: Kinds): [name: string, type: ValueType][] {
  return [...getMembers({ type: "object", kind }, kinds)].map(([name, { type }]) => [name, type]);
}

export function listNumericProps(kind: string, kinds: Kinds): string[] {
  return listMemberTypes(kind, kinds).flatMap(([name, type]) => (isNumeric(type) ? name : []));
}

/** Returns the groupings by props of `kind`, then by props of each kind that it references. */
export function listGroupings(kind: string, kinds: Kinds): Grouping[] {
  const memberTypes = listMemberTypes(kind, kinds);
  const linkedGroupings = memberTypes.flatMap(([link, target]) =>
    target.type === "object"
      ? listMemberTypes(target.kind, kinds).flatMap(([name, type]) =>
          buildGroupings(`${link}.${name}`, type, target.optional ? [link] : []),
        )
      : [],
  );
  return [
    ...memberTypes.flatMap(([name, type]) => buildGroupings(name, type, [])),
    ...linkedGroupings,
  ];
}

/** `nullablePaths` are the prefixes of `path` that can be null. */
function buildGroupings(
  path: string,
  type: ValueType,
  nullablePaths: readonly string[],
): Grouping[] {
  const addNullGuards = (paths: readonly string[], key: string): string =>
    paths.length > 0
      ? `${paths.map((nullablePath) => `x.${nullablePath} == null`).join(" || ")} ? null : ${key}`
      : key;
  if (path === "id") return [];
  if (GROUPABLE_TYPES.has(type.type))
    return [{ label: path, key: addNullGuards(nullablePaths, `x.${path}`), isPeriod: false }];
  if (type.type !== "date" && type.type !== "datetime") return [];
  return Object.entries(PERIOD_PREFIX_LENGTHS).map(([period, prefixLength]) => ({
    label: `${period} of ${path}`,
    key: addNullGuards(
      type.optional ? [...nullablePaths, path] : nullablePaths,
      `x.${path}.substring(0, ${prefixLength})`,
    ),
    isPeriod: true,
  }));
}

/** Builds the query expression. Objects with a null `amount` are skipped, as in a spreadsheet. */
export function buildSummaryExpression(
  { kind, measure, amount, groupBy }: SummaryQuery,
  kinds: Kinds,
): string {
  const isAmountOptional = listMemberTypes(kind, kinds).some(
    ([name, type]) => name === amount && type.optional,
  );
  const buildAggregate = (listExpression: string): string =>
    measure === "count"
      ? `size(${listExpression})`
      : `${listExpression}.map(x, ${isAmountOptional ? `x.${amount} != null, ` : ""}x.${amount}).${measure}()`;
  const grouping = listGroupings(kind, kinds).find(({ label }) => label === groupBy);
  if (grouping === undefined) return buildAggregate(kind);

  const heading = measure === "count" ? "Count" : `${MEASURE_LABELS[measure]} ${amount}`;
  const groupsExpression = `${kind}.groupBy(x, ${grouping.key})`;
  const rows = `map(g, {'${grouping.label}': g.key, '${heading}': ${buildAggregate("g.items")}})`;
  return grouping.isPeriod
    ? `${groupsExpression}.sortBy(g, g.key).${rows}`
    : `${groupsExpression}.${rows}.sortBy(row, row['${heading}']).reverse()`;
}
