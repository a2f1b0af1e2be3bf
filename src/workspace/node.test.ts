import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { findWorkspaceDirectory, readWorkspaceDirectory, writeFiles } from "./node";
import { toFileMap, LIBRARY_FILES } from "./testing/files";

let [parent, directory] = ["", ""];
beforeEach(() => {
  parent = mkdtempSync(join(tmpdir(), "ringside-"));
  directory = join(parent, "library");
  writeFiles(directory, toFileMap(LIBRARY_FILES));
});
afterEach(() => rmSync(parent, { recursive: true }));

test("reading a directory returns only the workspace's files", () => {
  for (const path of [".env", "notes.md", "data/unused.csv", "functions/.draft.ts"])
    writeFileSync(join(directory, path), "x");
  symlinkSync(".", join(directory, "functions", "loop"));
  expect(readWorkspaceDirectory(directory)).toEqual(toFileMap(LIBRARY_FILES));
  expect(findWorkspaceDirectory(join(directory, "data"))).toBe(directory);
});

test.each([
  ["Latin-1", Buffer.from("id,name\n1,Zoë\n", "latin1")],
  ["UTF-16", Buffer.from("\uFEFFid,name\n", "utf16le")],
  ["UTF-16 with no mark", Buffer.from("id,name\n", "utf16le")],
])("%s is rejected with an error that names the file", (_, bytes) => {
  writeFileSync(join(directory, "data/members.csv"), bytes);
  expect(() => readWorkspaceDirectory(directory)).toThrow("data/members.csv is not UTF-8");
});

test("a symbolic link to outside the workspace is neither read nor written", () => {
  mkdirSync(join(parent, "other"));
  writeFileSync(join(parent, "other", "a.ts"), "kept");
  symlinkSync(join(parent, "other"), join(directory, "functions", "lib"));
  expect(() => readWorkspaceDirectory(directory)).toThrow("points outside the workspace");
  for (const [path, text] of [
    ["functions/lib/a.ts", "x"],
    ["functions/lib/new/b.ts", "x"],
    ["functions/lib/a.ts", null],
  ]) {
    expect(() => writeFiles(directory, new Map([[path, text]]))).toThrow(
      "points outside the workspace",
    );
  }
  expect(readdirSync(join(parent, "other"))).toEqual(["a.ts"]);
  expect(readFileSync(join(parent, "other", "a.ts"), "utf8")).toBe("kept");
});

test.each([
  "../a.ts",
  "functions/../../a.ts",
  "functions\\a.ts",
  "C:a.ts",
  ".git/config",
  "functions//a.ts",
  "",
])("nothing is written if one path is %j", (path) => {
  expect(() => writeFiles(directory, toFileMap({ "functions/first.ts": "", [path]: "x" }))).toThrow(
    "not a path inside",
  );
  expect(existsSync(join(directory, "functions/first.ts"))).toBe(false);
});

test("null removes a file", () => {
  writeFiles(directory, new Map([["tests/waives.yaml", null]]));
  expect(readdirSync(join(directory, "tests"))).toEqual([]);
});
