// A small workspace for testing one Function. This module has no imports, so a page can load it
// too.

export const SAMPLE_MANIFEST = `
format: 1
name: Sample
kinds:
  Item:
    from: data/items.json
    props:
      stock: { type: integer, default: 0 }
      extra: json?
      next: { ref: Item, optional: true, inverse: before }
    derived:
      depth: { function: depth }
functions:
  main:
    input: { n: { type: number, default: 0 } }
    output: json?
    caps: [Item.read, Item.create, Item.update, echo.*]
  depth:
    input: { id: { ref: Item } }
    output: integer
    caps: [Item.read]
    pure: true
actions:
  main: { function: main }
roles:
  visitor:
    exports: [main]
    grants: [{ allow: Item.read, props: [next] }]
principals:
  vera: { role: visitor }
drivers:
  echo:
    ops:
      say:
        effect: read
        input: { value: json? }
        output: json?
        mock: =input.value
      fail:
        effect: read
        mockError: { status: 429, message: Slow down }
`;

const DEPTH_SOURCE = `import { sys, type Fn } from "ringside:sdk";
const depth: Fn<"depth"> = ({ id }, caps) => {
  const { next } = sys.Item.get(caps, id);
  return next === null ? 1 : 1 + sys.Item.get(caps, next, { include: ["depth"] }).depth;
};
export default depth;`;

/** Item n refers to item n - 1, so its depth is n. */
const SAMPLE_ITEMS = Array.from({ length: 12 }, (_, index) => ({
  id: `${index + 1}`,
  stock: 10,
  next: index === 0 ? null : `${index}`,
}));

export const SAMPLE_TIME = "2026-07-05T09:30:00.000Z";

/** Builds the sample workspace with `body` as its Function. `body` starts on line 1 of the file. */
export function buildSampleFiles(
  body: string,
  extraFiles: Record<string, string> = {},
): Map<string, string> {
  const importStatement = `import { addDays, CallError, daysBetween, fixed, refuse, round, sys, type Fn } from "ringside:sdk";`;
  return new Map(
    Object.entries({
      "ringside.yaml": SAMPLE_MANIFEST,
      "data/items.json": JSON.stringify(SAMPLE_ITEMS),
      "functions/depth.ts": DEPTH_SOURCE,
      "functions/main.ts": `${importStatement} const main: Fn<"main"> = async (input, caps): Promise<any> => { ${body}\n};\nexport default main;`,
      ...extraFiles,
    }),
  );
}
