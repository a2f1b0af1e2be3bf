import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { createTempDirectory, runCli } from "../src/cli/testing/run-cli";

// Each page's examples run in order, in one copy of the shop or of the example that the page names.
//   title="PATH"  writes that file; ringside.yaml is merged, so that a fragment is enough
//   console       runs each $ line; the lines below it must be in its output, and … matches
// anything
//   cel           runs each line as a query, and compares what follows // →

const pagePaths = [
  "README.md",
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const readTextFile = (path) => readFileSync(path, "utf8");

function extractCodeBlocks(page) {
  const fenceMatches = readTextFile(page).matchAll(/^```(\w+)(?: title="(.+)")?\n([^]*?)^```$/gm);
  const codeBlocks = Array.from(fenceMatches, ([, language, title, text]) => ({
    language,
    title,
    text,
  }));
  return codeBlocks.filter(
    ({ language, title }) => title || language === "console" || language === "cel",
  );
}

function mergeDeep(baseValue, overrideValue) {
  const isMap = (value) => value?.constructor === Object;
  if (!isMap(baseValue) || !isMap(overrideValue)) return overrideValue;
  const entries = Object.entries(overrideValue).map(([key, value]) => [
    key,
    mergeDeep(baseValue[key], value),
  ]);
  return { ...baseValue, ...Object.fromEntries(entries) };
}

function writeExampleFile(directory, title, text) {
  const path = join(directory, title);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    title === "ringside.yaml" ? stringify(mergeDeep(parse(readTextFile(path)), parse(text))) : text,
  );
}

function runConsoleBlock(directory, text) {
  const shellPrelude = `ringside() { node "$CHECKOUT/dist/node/ringside.js" "$@"; }; exec 2>&1`;
  const env = { ...process.env, CHECKOUT: resolve("."), NO_COLOR: "1" };
  for (const commandTranscript of text.split(/^\$ /m).slice(1)) {
    const [command, ...expectedOutput] = commandTranscript.replaceAll("\\\n", "").split("\n");
    const { stdout, status } = spawnSync("bash", ["-c", `${shellPrelude}; ${command}`], {
      cwd: directory,
      env,
      encoding: "utf8",
    });
    const lines = expectedOutput.filter((line) => line.trim() !== "");
    if (lines.length === 0) expect(status, `${command}\n${stdout}`).toBe(0);
    for (const line of lines) {
      const patternSegments = line
        .trim()
        .split("…")
        .map((literalSegment) => literalSegment.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
      expect(stdout, command).toMatch(
        new RegExp(patternSegments.join(".*").replaceAll(/ +/g, " *")),
      );
    }
  }
}

async function runQueries(directory, text) {
  for (const line of text.split("\n").filter((candidateLine) => /^\s*[^\s/]/.test(candidateLine))) {
    const [expression, expectedJson] = line.split("// →");
    const { code, stderr, json } = await runCli(directory, ["query", "--", expression.trim()]);
    expect(code, `${line}\n${stderr}`).toBe(0);
    if (expectedJson !== undefined) expect(json(), line).toEqual(JSON.parse(expectedJson));
  }
}

test.each(pagePaths.filter((page) => extractCodeBlocks(page).length > 0))(
  "the examples in %s work",
  { tags: ["soak"], timeout: 300_000 },
  async (page) => {
    const directory = createTempDirectory();
    const exampleName = /<!-- example: (\S+) -->/.exec(readTextFile(page))?.[1] ?? "shop";
    await runCli(directory, ["init", ".", "--example", exampleName]);
    mkdirSync(join(directory, "node_modules"));
    symlinkSync(resolve("."), join(directory, "node_modules", "ringside"));
    for (const { language, title, text } of extractCodeBlocks(page)) {
      if (title) writeExampleFile(directory, title, text);
      else if (language === "console") runConsoleBlock(directory, text);
      else await runQueries(directory, text);
    }
    for (const command of ["check", "test"]) {
      const { code, stderr } = await runCli(directory, [command]);
      expect(code, stderr).toBe(0);
    }
  },
);

test.each(pagePaths)("the relative links in %s resolve to existing files", (page) => {
  const linkTargets = Array.from(
    readTextFile(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ([, target]) => target,
  );
  expect(linkTargets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
});
