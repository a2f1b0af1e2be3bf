// Each fixture was written by the release that introduced its format. Add fixtures; never modify
// one.
import "fake-indexeddb/auto";
import { copyFileSync, mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { openDB } from "idb";
import { describe, expect, test } from "vitest";
import { Halt, isObject, type Json, type Problem } from "../kernel-sim";
import { Journal } from ".";
import { parseRecord } from "../journal/records";
import { createIndexedDbStorage } from "../journal/storage/indexed-db";
import { openJournal } from "./node";
import { openTestSession } from "./testing/workspace-fixture";

const getFixtureUrl = (name: string) => new URL(`fixtures/${name}`, import.meta.url);
const RECORD_TEXT = readFileSync(getFixtureUrl("record.v1.json"), "utf8");

function openFixtureJournal(name: string, fileName: string): Journal {
  const directory = mkdtempSync(join(tmpdir(), "ringside-fixture-"));
  copyFileSync(getFixtureUrl(name), join(directory, fileName));
  return openJournal(join(directory, "journal.db"));
}

test.each<[string, () => Journal | Promise<Journal>]>([
  ["in SQLite", () => openFixtureJournal("journal.v1.db", "journal.db")],
  ["from a zip", () => openFixtureJournal("journal.v1.json", "journal.json")],
  [
    "in a browser",
    async () => {
      const database = await openDB("ringside-journal:old", 1, {
        upgrade: (newDatabase) => void newDatabase.createObjectStore("journal"),
      });
      for (const entry of JSON.parse(
        readFileSync(getFixtureUrl("browser-journal.v1.json"), "utf8"),
      ))
        await database.put("journal", entry, entry[0]);
      return new Journal(createIndexedDbStorage("old"));
    },
  ],
])("RULE-19: a journal of format 1 %s opens and replays", async (_, createJournal) => {
  const session = await openTestSession(new Map(), { journal: await createJournal() });
  const { records } = await session.history();
  expect(records.map(({ action, applied }) => [action, applied])).toEqual([
    ["run", false],
    ["run", true],
    ["close-day", true],
  ]);
  for (const { id } of records) expect((await session.replay(id)).outcome).toBe("ok");
  await session.setFiles((await session.getWorkspaceVersion(records[0]!.version)).files, {
    checked: true,
  });
  expect((await session.query("Item.map(i, i.stock)")).value).toEqual([9, 5000, 1]);
  expect((await session.query("Item.map(i, i.stock)", { at: "close-day@0" })).value).toEqual([
    10, 5000,
  ]);
});

describe("a record of format 1", () => {
  test("RULE-10, RULE-13: replays, and every altered copy diverges", async () => {
    const session = await openTestSession(new Map());
    expect((await session.replay(parseRecord(RECORD_TEXT))).outcome).toBe("ok");
    const alterations: ((record: ReturnType<typeof JSON.parse>) => void)[] = [
      (record) => (record.calls[0].output.receipt = "R-2"),
      (record) => (record.calls[0].input.amount = 6),
      (record) => (record.calls[1].output.accepted = false),
      (record) => (record.calls[1].op = "bank.rate"),
      (record) => record.calls.pop(),
      (record) => (record.edits[0].after.stock = 2),
      (record) => (record.seed = "other"),
      (record) => (record.time = "2030-01-01T00:00:00.000Z"),
      (record) => (record.workspace.objects.Item[0].name = "Chai"),
    ];
    for (const alterRecord of alterations) {
      const record = JSON.parse(RECORD_TEXT);
      alterRecord(record);
      expect((await session.replay(record)).outcome, String(alterRecord)).toBe("diverged");
    }
  });

  test("parses with a byte-order mark or CRLF, and reports a later format or an invalid field", () => {
    expect(parseRecord(`\uFEFF${RECORD_TEXT.replaceAll("\n", "\r\n")}`)).toEqual(
      JSON.parse(RECORD_TEXT),
    );
    expect(() => parseRecord(RECORD_TEXT.replace('"format": 1', '"format": 2'))).toThrow(
      "format 2",
    );
    expect(() => parseRecord(RECORD_TEXT.replace('"mode": "live"', '"mode": "real"'))).toThrow(
      "calls.0.mode",
    );
    expect(() => parseRecord(RECORD_TEXT.replace('"functions/run.ts"', '"../run.ts"'))).toThrow(
      "workspace.files",
    );
    expect(() =>
      parseRecord(RECORD_TEXT.replace('"n": 5', `"n": ${"[".repeat(50_000)}${"]".repeat(50_000)}`)),
    ).toThrow("input");
    expect(parseRecord(RECORD_TEXT.replace('"n": 5', `"n": ${1e20}`)).input).toEqual({ n: 1e20 });
    expect(() => parseRecord(RECORD_TEXT.replace('"format": 1', '"format": oops'))).toThrow(
      expect.objectContaining({ problems: [expect.objectContaining({ line: 2, column: 13 })] }),
    );
    expect(() => parseRecord(RECORD_TEXT.slice(0, 500))).toThrow("Invalid Ringside record");
  });

  const listPaths = (value: Json): string[][] =>
    isObject(value) || Array.isArray(value)
      ? Object.entries(value).flatMap(([key, child]) => [
          [key],
          ...listPaths(child).map((childPath) => [key, ...childPath]),
        ])
      : [];
  const edgeCaseValues = fc.constantFrom(
    undefined,
    "__proto__",
    "constructor",
    -1,
    2 ** 53 - 1,
    "",
    [],
    {},
    "history.revert",
    "shell.block",
  );
  const corruptedRecords = fc
    .tuple(
      fc.constantFrom(...listPaths(JSON.parse(RECORD_TEXT))),
      fc.oneof(edgeCaseValues, fc.jsonValue({ maxDepth: 2 })),
    )
    .map(([path, value]) => {
      const record = JSON.parse(RECORD_TEXT);
      path.slice(0, -1).reduce((child, key) => child[key], record)[path.at(-1)!] = value;
      return JSON.stringify(record);
    });
  const splicedRecords = fc
    .tuple(fc.nat(RECORD_TEXT.length), fc.nat(20), fc.string())
    .map(
      ([offset, deleteCount, insertedText]) =>
        RECORD_TEXT.slice(0, offset) + insertedText + RECORD_TEXT.slice(offset + deleteCount),
    );

  test("that is corrupted anywhere parses or reports a located problem, and never crashes or hangs", async () => {
    const session = await openTestSession(new Map());
    const expectInvalidError = (error: unknown) => {
      if (error instanceof Halt && error.outcome === "invalid") return error.problems;
      throw error;
    };
    const observedCases = new Set<string>();
    const expectParsedOrLocated = async (text: string) => {
      let record;
      try {
        record = parseRecord(text);
      } catch (error) {
        const [{ field, line, column, fix }] = expectInvalidError(error) as [Problem];
        expect(field ?? text.split("\n")[line! - 1]?.slice(0, column)).toBeTypeOf("string");
        expect(fix).toBeTypeOf("string");
        return void observedCases.add(field ? "at a field" : "at a line");
      }
      observedCases.add("read");
      await session.replay(record).catch(expectInvalidError);
    };
    const textArbitrary = fc.oneof(
      { arbitrary: corruptedRecords, weight: 4 },
      { arbitrary: splicedRecords, weight: 1 },
    );
    const examples = ["", "null", "[".repeat(1e6), `"${"\\\\".repeat(1e6)}`].map(
      (text): [string] => [text],
    );
    await fc.assert(fc.asyncProperty(textArbitrary, expectParsedOrLocated), {
      numRuns: 600,
      timeout: 30_000,
      examples,
    });
    expect(observedCases).toEqual(new Set(["read", "at a field", "at a line"]));
  });
});
