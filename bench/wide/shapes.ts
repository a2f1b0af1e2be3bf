import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { openWorkspace } from "../../src/library.ts";

/** Size parameters of a generated workspace with `itemCount` objects. */
export interface WorkspaceShape {
  readonly itemCount: number;
  readonly columnCount?: number;
  readonly textLength?: number;
  /**
   * The number of kinds besides Item, each with 20 objects. With `isLinked`, each refers to the
   * previous one.
   */
  readonly kindCount?: number;
  readonly isLinked?: boolean;
  readonly actCount?: number;
  readonly where?: string;
}

/** Shape builders. `scale` is 1 for the base size, or 10. */
export const WORKSPACE_SHAPES: Record<string, (scaleFactor: number) => WorkspaceShape> = {
  "200 columns": (scaleFactor) => ({ itemCount: 1000 * scaleFactor, columnCount: 200 }),
  "strings of 20 KB": (scaleFactor) => ({ itemCount: 100 * scaleFactor, textLength: 20_000 }),
  "links 15 and 150 deep": (scaleFactor) => ({
    itemCount: 1000,
    kindCount: 15 * scaleFactor,
    isLinked: true,
  }),
  "40 and 400 kinds": (scaleFactor) => ({ itemCount: 1000, kindCount: 40 * scaleFactor }),
  "2,000 and 20,000 Acts": (scaleFactor) => ({ itemCount: 1000, actCount: 2000 * scaleFactor }),
  "a role with where": (scaleFactor) => ({
    itemCount: 10_000 * scaleFactor,
    where: "self.team == principal.attrs.team",
  }),
};

const INCREMENT_SOURCE = `import { sys, type Fn } from "ringside:sdk";
const bump: Fn<"bump"> = ({ id }, caps) => {
  sys.Item.update(caps, id, { n: sys.Item.get(caps, id).n + 1 });
};
export default bump;
`;

const createRange = (itemCount: number): number[] =>
  Array.from({ length: itemCount }, (_, index) => index);
const formatCsv = (rows: (string | number)[][]): string => rows.map((row) => row.join()).join("\n");

function buildWorkspaceFiles({
  itemCount,
  columnCount = 1,
  textLength = 8,
  kindCount = 0,
  isLinked,
  where,
}: WorkspaceShape): Record<string, string> {
  const extraColumns = createRange(columnCount).map((columnIndex) => `text${columnIndex}`);
  const buildParentRefProp = (levelIndex: number): object => ({
    upId: { ref: `Level${levelIndex}`, as: "up", default: "0" },
  });
  const buildHeightProp = (isRoot: boolean): object => ({
    height: { type: "integer", expr: isRoot ? "0" : "self.up.height + 1" },
  });
  const buildLevelKind = (levelIndex: number): object => ({
    from: `data/level-${levelIndex}.csv`,
    props: {
      name: "string",
      ...(isLinked && levelIndex > 0 && buildParentRefProp(levelIndex - 1)),
    },
    derived: buildHeightProp(!isLinked || levelIndex === 0),
  });
  const manifest = {
    format: 1,
    name: "Wide",
    kinds: {
      Item: {
        from: "data/items.csv",
        props: {
          n: "integer",
          team: "string",
          ...Object.fromEntries(extraColumns.map((name) => [name, "string"])),
          ...(isLinked && buildParentRefProp(kindCount - 1)),
        },
        derived: buildHeightProp(!isLinked),
      },
      ...Object.fromEntries(
        createRange(kindCount).map((levelIndex) => [
          `Level${levelIndex}`,
          buildLevelKind(levelIndex),
        ]),
      ),
    },
    functions: {
      bump: { input: { id: { ref: "Item", default: "0" } }, caps: ["Item.read", "Item.update"] },
    },
    actions: { bump: { function: "bump" } },
    roles: {
      clerk: {
        exports: ["bump", "*.read"],
        grants: ["*.read", "Item.update", ...(where ? [{ allow: "Item.*", where }] : [])],
      },
    },
    principals: { clerk: { role: "clerk", attrs: { team: "t0" } } },
  };
  const buildItemRow = (itemIndex: number): (string | number)[] => [
    itemIndex,
    0,
    `t${itemIndex % 3}`,
    ...extraColumns.map((name) => `${name}-${itemIndex}`.padEnd(textLength, "x")),
  ];
  const levelCsv = formatCsv([
    ["id", "name"],
    ...createRange(20).map((rowIndex) => [rowIndex, `Name ${rowIndex}`]),
  ]);
  return {
    "ringside.yaml": stringify(manifest, { aliasDuplicateObjects: false }),
    "data/items.csv": formatCsv([
      ["id", "n", "team", ...extraColumns],
      ...createRange(itemCount).map(buildItemRow),
    ]),
    ...Object.fromEntries(
      createRange(kindCount).map((levelIndex) => [`data/level-${levelIndex}.csv`, levelCsv]),
    ),
    "functions/bump.ts": INCREMENT_SOURCE,
    "tests/bumps.yaml": stringify({
      action: "bump",
      expect: { edits: [{ after: { n: 1 }, kind: "Item" }] },
    }),
  };
}

export async function createWorkspaceWithShape(shape: WorkspaceShape): Promise<string> {
  const directory = mkdtempSync(join("bench", ".out", "wide-"));
  for (const [path, text] of Object.entries(buildWorkspaceFiles(shape))) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
  const workspace = await openWorkspace(directory);
  let appliedCount = 0;
  const runClient = async (): Promise<void> => {
    while (appliedCount < (shape.actCount ?? 1))
      await workspace.act({ action: "bump", input: { id: `${appliedCount++ % shape.itemCount}` } });
  };
  await Promise.all(createRange(32).map(runClient));
  await workspace.close();
  return directory;
}
