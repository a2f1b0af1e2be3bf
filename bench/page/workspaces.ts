import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

function createWorkspaceDirectory(files: Record<string, string>): string {
  const directory = mkdtempSync(join("bench", ".out", "page-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), text);
  }
  return directory;
}

const repeatText = (repeatCount: number, buildText: (index: number) => string): string =>
  Array.from({ length: repeatCount }, (_, index) => buildText(index)).join("");

const buildFunctionSource = (
  name: string,
  body: string,
): string => `import { sys, type Fn } from "ringside:sdk";
const run: Fn<"${name}"> = (input, caps) => {
  ${body}
};
export default run;
`;

/**
 * Creates a workspace with `objectCount` objects and an Action that increments the stock of each.
 */
export function createManyObjectsWorkspace(objectCount: number): string {
  return createWorkspaceDirectory({
    "ringside.yaml": `format: 1
name: Items
kinds:
  Item:
    from: data/items.csv
    props: { name: string, stock: integer, price: number, added: date }
functions:
  bump: { caps: [Item.read, Item.update] }
actions:
  bump: { function: bump }
`,
    "data/items.csv": `id,name,stock,price,added\n${repeatText(objectCount, (itemIndex) => `${itemIndex},Item ${itemIndex},${itemIndex % 97},${(itemIndex % 1000) / 4},2026-07-05\n`)}`,
    "functions/bump.ts": buildFunctionSource(
      "bump",
      "for (const { id, stock } of sys.Item.list(caps)) sys.Item.update(caps, id, { stock: stock + 1 });",
    ),
  });
}

/**
 * Creates a workspace where each kind refers to the previous one and each Function backs an Action.
 */
export function createManyDeclarationsWorkspace(kindCount: number, functionCount: number): string {
  const buildKindYaml = (kindIndex: number): string => `  Kind${kindIndex}:
    props:
      name: string
      amount: { type: number, default: 0 }
      due: date?
      parentId: { ref: Kind${Math.max(kindIndex - 1, 0)}, optional: true, as: parent }
`;
  const buildFunctionYaml = (functionIndex: number): string => `  make-${functionIndex}:
    input: { name: { type: string, default: Ada } }
    caps: [Kind${functionIndex % kindCount}.create]
`;
  const files = Array.from({ length: functionCount }, (_, functionIndex) => [
    `functions/make-${functionIndex}.ts`,
    buildFunctionSource(
      `make-${functionIndex}`,
      `sys.Kind${functionIndex % kindCount}.create(caps, { name: input.name, amount: ${functionIndex} });`,
    ),
  ]);
  return createWorkspaceDirectory({
    "ringside.yaml": `format: 1
name: Large
kinds:
${repeatText(kindCount, buildKindYaml)}functions:
${repeatText(functionCount, buildFunctionYaml)}actions:
${repeatText(functionCount, (functionIndex) => `  make-${functionIndex}: { function: make-${functionIndex} }\n`)}`,
    ...Object.fromEntries(files),
  });
}
