import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const source = readdirSync("src", { recursive: true, encoding: "utf8" })
  .filter((path) => /\.tsx?$/.test(path) && !/\.test\.|testing|fixtures/.test(path))
  .map((path) => readFileSync(`src/${path}`, "utf8"))
  .join("\n");
const extractCodes = (text, pattern) => Array.from(text.matchAll(pattern), ([, code]) => code);
const documentedCodes = extractCodes(
  readFileSync("docs/errors.md", "utf8").split("## Codes")[1],
  /^\| `(.+?)`/gm,
);

test("every error code is listed", () => {
  // "custom" is zod's name for an issue, not one of ours.
  const usedCodes = extractCodes(source, /\bcode: "([a-z0-9-]+)"/g).filter(
    (code) => code !== "custom",
  );
  expect(usedCodes.length).toBeGreaterThan(100);
  expect([...new Set(usedCodes)].filter((code) => !documentedCodes.includes(code))).toEqual([]);
});

test("every listed code is in use", () => {
  expect(documentedCodes.filter((code) => !source.includes(`"${code}"`))).toEqual([]);
});
