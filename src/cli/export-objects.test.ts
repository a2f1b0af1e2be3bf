import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, runCli } from "./testing/run-cli";

const ORIGINAL_FILES = {
  "ringside.yaml": `format: 1
kinds:
  Item:
    from: data/items.csv
    props: { stock: integer, price: number }
  Note:
    props: { text: string }
`,
  "data/items.csv": "id,stock,price\ntea,10,1.5\njam,20,2.5\n",
};
const TEA = { id: "tea", stock: 9, price: 1.5 };
const JAM = { id: "jam", stock: 20, price: 2.5 };
const NOTE = { id: "n1", text: "first" };

function createWorkspace() {
  const directory = createTempDirectory(ORIGINAL_FILES);
  const runCommand = (...argv: string[]) => runCli(directory, argv);
  const runSuccessfully = async (...argv: string[]) => {
    const result = await runCommand(...argv);
    expect(result.code, result.stderr).toBe(0);
    return result;
  };
  const readFile = (path: string) => readFileSync(join(directory, path), "utf8");
  return {
    directory,
    runCommand,
    runSuccessfully,
    applyEdit: (operation: string, input: object) => {
      const steps = [{ do: operation, with: input }];
      return runSuccessfully(
        "act",
        "objects.edit",
        "--apply",
        "--input",
        JSON.stringify({ steps }),
      );
    },
    queryObjects: async (...flags: string[]) =>
      (await runSuccessfully("query", "{'Item': Item, 'Note': Note}", ...flags)).json(),
    editFile: (path: string, searchText: string, replacementText: string) => {
      expect(readFile(path)).toContain(searchText);
      writeFileSync(join(directory, path), readFile(path).replace(searchText, replacementText));
    },
    /** The text of each file outside `.ringside/`, including hidden files. */
    readAllFiles: () =>
      Object.fromEntries(
        readdirSync(directory, { recursive: true, encoding: "utf8" })
          .filter(
            (path) => !path.startsWith(".ringside") && statSync(join(directory, path)).isFile(),
          )
          .map((path) => [path, readFile(path)]),
      ),
  };
}

/** One Act has changed the stock of `tea`, and a second has created the Note `n1`. */
async function createEditedWorkspace() {
  const workspace = createWorkspace();
  await workspace.applyEdit("Item.update", { id: "tea", stock: 9 });
  await workspace.applyEdit("Note.create", NOTE);
  return workspace;
}

test("export in a workspace with no journal creates none", async () => {
  const { directory, runSuccessfully, readAllFiles } = createWorkspace();
  expect((await runSuccessfully("export")).json()).toEqual({ outcome: "ok", written: [] });
  expect(existsSync(join(directory, ".ringside"))).toBe(false);
  expect(readAllFiles()).toEqual(ORIGINAL_FILES);
});

test("RULE-21: an exported object that an Act deletes stays deleted", async () => {
  const { runSuccessfully, applyEdit, queryObjects, editFile, readAllFiles } =
    await createEditedWorkspace();
  await runSuccessfully("export");
  await applyEdit("Note.delete", { id: "n1" });
  expect((await queryObjects()).Note).toEqual([]);
  editFile("data/note.json", "\n]", ',\n  { "id": "n2", "text": "second" }\n]');
  expect((await queryObjects()).Note).toEqual([{ id: "n2", text: "second" }]);
  await runSuccessfully("export");
  expect(JSON.parse(readAllFiles()["data/note.json"]!)).toEqual([{ id: "n2", text: "second" }]);
  await runSuccessfully("replay", "--all");
});

test("RULE-21: an edit to an exported row takes effect", async () => {
  const { runSuccessfully, queryObjects, editFile } = await createEditedWorkspace();
  await runSuccessfully("export");
  editFile("data/note.json", "first", "edited");
  editFile("data/item.json", '"stock": 9', '"stock": 7');
  const expectedObjects = {
    Item: [{ ...TEA, stock: 7 }, JAM],
    Note: [{ ...NOTE, text: "edited" }],
  };
  expect(await queryObjects()).toEqual(expectedObjects);
  expect((await runSuccessfully("export")).json().written).toEqual([]);
  expect(await queryObjects()).toEqual(expectedObjects);
});

test("RULE-21: restoring the files from before an export loses no Act's value or object", async () => {
  const { directory, runSuccessfully, applyEdit, queryObjects } = await createEditedWorkspace();
  await runSuccessfully("export");
  writeFileSync(join(directory, "ringside.yaml"), ORIGINAL_FILES["ringside.yaml"]);
  for (const path of ["data/item.json", "data/note.json"]) rmSync(join(directory, path));
  expect(await queryObjects()).toEqual({ Item: [TEA, JAM], Note: [NOTE] });
  await applyEdit("Item.update", { id: "jam", stock: 19 });
  expect(await queryObjects()).toEqual({ Item: [TEA, { ...JAM, stock: 19 }], Note: [NOTE] });
});

test("RULE-20: export changes the objects at no position", async () => {
  const { runSuccessfully, queryObjects } = await createEditedWorkspace();
  await runSuccessfully("export");
  expect(await queryObjects("--at", "0")).toEqual({ Item: [{ ...TEA, stock: 10 }, JAM], Note: [] });
  expect(await queryObjects("--at", "1")).toEqual({ Item: [TEA, JAM], Note: [] });
  expect(await queryObjects()).toEqual({ Item: [TEA, JAM], Note: [NOTE] });
});

test("export keeps a pending data edit, and warns about a cell that an Act overrides", async () => {
  const { runSuccessfully, queryObjects, editFile, readAllFiles } = await createEditedWorkspace();
  editFile("data/items.csv", "tea,10,1.5", "tea,50,1.75");
  expect((await runSuccessfully("export")).stderr).toMatch(/warning.*tea/);
  const expectedItems = [{ ...TEA, price: 1.75 }, JAM];
  expect(JSON.parse(readAllFiles()["data/item.json"]!)).toEqual(expectedItems);
  expect((await queryObjects()).Item).toEqual(expectedItems);
});

test("RULE-21: export does not overwrite a row that conflicts with an Act's object", async () => {
  const { runCommand, runSuccessfully, applyEdit, editFile, readAllFiles } =
    await createEditedWorkspace();
  await runSuccessfully("export");
  await applyEdit("Note.create", { id: "n2", text: "from an Act" });
  editFile("data/note.json", "\n]", ',\n  { "id": "n2", "text": "from the file" }\n]');
  const files = readAllFiles();
  expect(await runCommand("export")).toMatchObject({
    code: 65,
    stderr: expect.stringMatching("n2"),
  });
  expect(readAllFiles()).toEqual(files);
});

test("an object that does not round-trip leaves every file unchanged", async () => {
  const { runCommand, applyEdit, readAllFiles } = await createEditedWorkspace();
  await applyEdit("Note.create", { id: "trailing space ", text: "second" });
  expect(await runCommand("export")).toMatchObject({
    code: 65,
    stderr: expect.stringContaining("not-exportable"),
  });
  expect(readAllFiles()).toEqual(ORIGINAL_FILES);
});

test("export is not subject to the output limit", async () => {
  const { runCommand, runSuccessfully } = await createEditedWorkspace();
  expect((await runCommand("query", "Item", "--limit", "output=20")).code).toBe(78);
  expect((await runSuccessfully("export", "--limit", "output=20")).json().written).toEqual([
    { kind: "Item", file: "data/item.json", count: 2, replaces: "data/items.csv" },
    { kind: "Note", file: "data/note.json", count: 1 },
  ]);
});

test("on a pinned journal, export refuses undeployed data edits, and deploys nothing", async () => {
  const { runCommand, runSuccessfully, queryObjects, editFile, readAllFiles } =
    await createEditedWorkspace();
  await runSuccessfully("deploy", "--apply");
  editFile("data/items.csv", "jam,20", "jam,30");
  const files = readAllFiles();
  expect(await runCommand("export")).toMatchObject({
    code: 75,
    stderr: expect.stringMatching(/journal-pinned[^]*ringside deploy/),
  });
  expect(readAllFiles()).toEqual(files);

  await runSuccessfully("deploy", "--apply");
  const deployments = (await runSuccessfully("deploy", "--list")).json();
  expect((await runSuccessfully("export")).stderr).toContain("Deploy these files before you edit");
  expect((await runSuccessfully("deploy", "--list")).json()).toEqual(deployments);
  await runSuccessfully("deploy", "--apply");
  expect(await queryObjects()).toEqual({ Item: [TEA, { ...JAM, stock: 30 }], Note: [NOTE] });
});
