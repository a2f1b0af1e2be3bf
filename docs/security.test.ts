import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../src/kernel-sim";

const page = readFileSync("docs/security.md", "utf8");

test("claims are numbered consecutively, and each names an existing test", () => {
  const claimMatches = [...page.matchAll(/^\| (\d+) +\|.*`(\S+\.ts)` "(.+)" +\|$/gm)];
  expect(claimMatches.map(([, claimNumber]) => Number(claimNumber))).toEqual(
    page.match(/^\| \d+ /gm)!.map((_, index) => index + 1),
  );
  for (const [, , file, testTitle] of claimMatches) {
    const source = readFileSync(file.startsWith("e2e/") ? file : `src/${file}`, "utf8");
    expect.soft(source.includes(testTitle), `${file}: ${testTitle}`).toBe(true);
  }
});

test("the table of limits lists every default", () => {
  const rows = [...page.matchAll(/^\| `(\w+)` +\| ([\d,]+) +\|/gm)];
  const documentedLimits = rows.map(([, name, value]) => [name, Number(value.replaceAll(",", ""))]);
  expect(Object.fromEntries(documentedLimits)).toEqual(DEFAULT_LIMITS);
});
