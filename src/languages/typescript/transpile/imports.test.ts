import { expect, test } from "vitest";
import { GuestModule } from ".";

const listImports = (source) => [...new GuestModule("functions/main.ts", source).imports];

test("static, re-exported and dynamic imports are found, each with its line", () => {
  const source = `import { a } from "./a";
export { b } from './b';
import "./c";
export default async () => [a, await import("./d"), await import('./e')];`;
  expect(listImports(source)).toEqual([
    ["./a", 1],
    ["./b", 2],
    ["./c", 3],
    ["./d", 4],
    ["./e", 4],
  ]);
});

test("text that only resembles an import, and an import of types, are not imports", () => {
  const source = `import type { A } from "./a";
// $module('./comment')
export default (a: A) => ["$module('./string')", \`$module('./template')\`, /$module('x')/, a];`;
  expect(listImports(source)).toEqual([]);
});

test("a long chain of operators that overflows the stack is a syntax error", () => {
  expect(() => listImports(`export default 1${" + 1".repeat(200_000)};`)).toThrow(
    "nests too deeply",
  );
});
