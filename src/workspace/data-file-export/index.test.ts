import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import type { Row } from "../../kernel-sim";
import { readData } from "../data/read-data";
import { MAX_DATA_LENGTH } from "../data/sheet";
import type { Files } from "../files";
import { loadWorkspace } from "../load";
import { exportToDataFiles, type ObjectBatch } from ".";
import { StagedFiles } from "./node";

const MANIFEST = "format: 1\nkinds:\n  Note:\n    from: notes.csv\n    props: { text: string }\n";

function buildFiles(rows: readonly Row[]): Files {
  const lines = rows.map(({ id, text }) => `${id},${text as string}\n`);
  return new Map([
    ["ringside.yaml", MANIFEST],
    ["notes.csv", `id,text\n${lines.join("")}`],
  ]);
}

async function exportInMemory(files: Files, batches: Iterable<ObjectBatch>) {
  const changes = new Map<string, string>();
  const exportedKinds = await exportToDataFiles(files, batches, {
    isPathAvailable: (path) => !files.has(path) && !changes.has(path),
    appendText: (path, text) => void changes.set(path, (changes.get(path) ?? "") + text),
  });
  return { exportedKinds, changes };
}

test("for any objects and batch size, the files contain the objects, and equal files are not rewritten", async () => {
  const arbitraryRows = fc
    .array(fc.constantFrom("a", "a", "a", "b"), { maxLength: 5 })
    .map((texts) => texts.map((text, index) => ({ id: `n${index}`, text })));
  const checkExport = async (fileRows: Row[], objects: Row[], batchSize: number) => {
    const batches = Array.from({ length: Math.ceil(objects.length / batchSize) }, (_, index) => ({
      kind: "Note",
      rows: objects.slice(index * batchSize, (index + 1) * batchSize),
    }));
    const files = buildFiles(fileRows);
    const { changes } = await exportInMemory(files, batches);
    const newFiles = new Map([...files, ...changes]);
    const { rows, problems } = readData(loadWorkspace(newFiles).definitions, newFiles);
    expect([rows.get("Note"), problems]).toEqual([objects, []]);
    const isUnchanged = JSON.stringify(fileRows) === JSON.stringify(objects);
    expect([...changes.keys()]).toEqual(isUnchanged ? [] : ["data/note.json", "ringside.yaml"]);
  };
  await fc.assert(
    fc.asyncProperty(arbitraryRows, arbitraryRows, fc.integer({ min: 1, max: 3 }), checkExport),
    { numRuns: 300 },
  );
});

test("a difference after many equal rows keeps all of them", async () => {
  const rows = Array.from({ length: 2500 }, (_, index) => ({ id: `n${index}`, text: "a" }));
  const addedRow = { id: "last", text: "b" };
  const { changes } = await exportInMemory(buildFiles(rows), [
    { kind: "Note", rows },
    { kind: "Note", rows: [addedRow] },
  ]);
  expect(JSON.parse(changes.get("data/note.json")!)).toEqual([...rows, addedRow]);
});

test(
  "a file that would exceed the size limit in bytes is rejected",
  { tags: ["soak"] },
  async () => {
    const text = "é".repeat(500_000);
    const batches = Array.from({ length: MAX_DATA_LENGTH / 1_000_000 }, (_, index) => ({
      kind: "Note",
      rows: [{ id: `n${index}`, text }],
    }));
    const output = { isPathAvailable: () => true, appendText: () => {} };
    await expect(exportToDataFiles(buildFiles([]), batches, output)).rejects.toThrow(
      `would exceed the limit of ${MAX_DATA_LENGTH} bytes`,
    );
  },
);

test("a kind is not redirected to another kind's file through a YAML alias", async () => {
  const manifest = "format: 1\nkinds:\n  Note: &note\n    props: { text: string }\n  Memo: *note\n";
  const batches = [{ kind: "Note", rows: [{ id: "n", text: "a" }] }];
  await expect(exportInMemory(new Map([["ringside.yaml", manifest]]), batches)).rejects.toThrow(
    "Memo shares its definition",
  );
});

test("RULE-19: a file that is edited during the export is not overwritten", () => {
  const directory = mkdtempSync(join(tmpdir(), "ringside-export-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const stagedFiles = new StagedFiles(directory, new Map([["ringside.yaml", "original"]]));
  stagedFiles.appendText("data/note.json", "[]");
  stagedFiles.appendText("ringside.yaml", "exported");
  writeFileSync(join(directory, "ringside.yaml"), "edited");
  expect(() => stagedFiles.commit()).toThrow("ringside.yaml changed during the export");
  stagedFiles.dispose();
  expect(readdirSync(directory)).toEqual(["ringside.yaml"]);
  expect(readFileSync(join(directory, "ringside.yaml"), "utf8")).toBe("edited");
});
