import fc from "fast-check";
import { expect, test } from "vitest";
import { splitEntries, isUnfinished, MAX_BLOCK_LENGTH } from "./entries";

async function collectEntries(chunks: Iterable<string>) {
  const entries = [];
  for await (const entry of splitEntries(chunks)) entries.push(entry);
  return entries;
}

const SHELL_ENTRIES = [
  "const a = 1\na + 1",
  "function f() {\n\n  return [\n\n1];\n}",
  "const t = `a\n\n:apply\n${ { a: `\n\n` }.a\n\n}`",
  "/* {\n\n */ 1",
  "const s = '{', r = /[(]/ // {",
  "const sum = 1 +\n\n2",
  "let xs: Array<Array<number>>",
  "ok\n  ? 1\n  : 2",
  ":type Order.list({",
];

test("a script is split at top-level blank lines, regardless of chunk boundaries", async () => {
  const scriptArbitrary = fc.array(fc.constantFrom(...SHELL_ENTRIES));
  const separatorArbitrary = fc.constantFrom("\n\n", "\n  \n\n");
  await fc.assert(
    fc.asyncProperty(
      scriptArbitrary,
      separatorArbitrary,
      fc.constantFrom("\n", "\r\n", "\r"),
      fc.integer({ min: 1, max: 40 }),
      async (entries, separator, lineEnd, chunkSize) => {
        const script = entries.join(separator).replaceAll("\n", lineEnd);
        expect(
          await collectEntries(script.match(new RegExp(`[^]{1,${chunkSize}}`, "g")) ?? []),
        ).toEqual(entries);
      },
    ),
  );
});

test("a command needs no blank line around it", async () => {
  expect(await collectEntries(["a()\n:apply\nb()\n"])).toEqual(["a()", ":apply", "b()"]);
});

test.each([
  ["one line", "x".repeat(100_000)],
  ["an open bracket", "[\n\n".repeat(30_000)],
  ["an open template", "`" + "x\n\n".repeat(30_000)],
])("%s that never ends is yielded once it exceeds MAX_BLOCK_LENGTH", async (name, chunk) => {
  function* generateInfiniteChunks() {
    yield chunk;
    for (;;) yield chunk.replace("`", "");
  }
  const { value } = await splitEntries(generateInfiniteChunks()).next();
  expect(value.length, name).toBeGreaterThan(MAX_BLOCK_LENGTH);
});

test("input is unfinished only while a bracket, template or operator is open", () => {
  expect(["f(", "const a =", "`a", "x.", "a ? b :"].filter(isUnfinished)).toHaveLength(5);
  expect(["f()", "a++", "'a", "x!", ")", ""].filter(isUnfinished)).toEqual([]);
});

test("a byte-order mark and a #! line are stripped from a script", async () => {
  expect(await collectEntries(["\uFEFF#!/usr/bin/env -S ringside shell\na()\n"])).toEqual(["a()"]);
  expect(await collectEntries(["\uFEFF:commands\n"])).toEqual([":commands"]);
});
