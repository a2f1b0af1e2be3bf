// The workspace of the simulation, as a plain value that renders to files.
import type { Files } from "../../../workspace";

export const PROPS = ["stock", "price", "note"] as const;
export type Prop = (typeof PROPS)[number];
export type Values = Partial<Record<Prop, number | null>>;

export interface Source {
  readonly dataPath: string;
  readonly rows: readonly (readonly [id: string, values: Values])[];
  /** `cost` renames `price`. */
  readonly priceName: "price" | "cost";
  readonly note: "undeclared" | "declared" | "dropped";
  /** What the Action `bump` adds to `stock`. */
  readonly increment: number;
}

export const INITIAL_SOURCE: Source = {
  dataPath: "data/items.csv",
  rows: ["a", "b", "c"].map((id, index) => [id, { stock: index, price: 10 + index }]),
  priceName: "price",
  note: "undeclared",
  increment: 1,
};

export const listDeclaredProps = (source: Source) =>
  PROPS.filter((prop) => prop !== "note" || source.note === "declared");

/** Returns `values` under the declared names of `source`. */
export function toProps(source: Source, values: Values) {
  const props = listDeclaredProps(source).filter((prop) => prop in values);
  return Object.fromEntries(
    props.map((prop) => [prop === "price" ? source.priceName : prop, values[prop]]),
  );
}

export function renderData({ rows }: Source): string {
  const lines = rows.map(([id, values]) => [id, ...PROPS.map((prop) => values[prop] ?? "")].join());
  return [`id,${PROPS.join()}`, ...lines, ""].join("\n");
}

export function renderFiles(source: Source): Files {
  const manifest = `format: 1
kinds:
  Item:
    from: ${source.dataPath}
    dropped: [${source.note === "dropped" ? "note" : ""}]
    props:
      stock: integer
      ${source.priceName === "cost" ? "cost: { type: integer, was: price, column: price }" : "price: integer"}
      ${source.note === "declared" ? "note: integer?" : ""}
functions:
  bump: { input: { id: string, amount: integer? }, caps: [Item.read, Item.update, bank.pay] }
actions:
  bump: { function: bump }
drivers:
  bank:
    ops:
      pay:
        input: { amount: integer }
        http: { method: POST, url: https://bank.invalid/pay }
`;
  const code = `import { sys, type Fn } from "ringside:sdk";
const bump: Fn<"bump"> = async ({ id, amount }, caps) => {
  const { stock } = sys.Item.get(caps, id);
  if (amount !== null) await sys.bank.pay(caps, { amount });
  sys.Item.update(caps, id, { stock: stock + ${source.increment} });
};
export default bump;
`;
  return new Map([
    ["ringside.yaml", manifest],
    ["functions/bump.ts", code],
    [source.dataPath, renderData(source)],
  ]);
}
