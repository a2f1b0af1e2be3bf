import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { FIRST_EXAMPLE } from "../../workspace/examples";
import { readWorkspaceDirectory } from "../../workspace/node";
import { parseLink, toLink } from "../../workspace/sharing/link";
import { createTempDirectory, runCli } from "../testing/run-cli";

const STOCK_QUERY_ARGS = ["query", "Product.get('46').unitsInStock"];

/** Creates the shop example with one line changed and one Act applied. */
async function createShippedWorkspace() {
  const files = Object.fromEntries((await FIRST_EXAMPLE.load()).files);
  files["functions/ship-order.ts"] = files["functions/ship-order.ts"].replace(
    "return { tracking };",
    "return { tracking }; // Mine",
  );
  const directory = createTempDirectory(files);
  const actResult = await runCli(directory, [
    "act",
    "ship-order",
    "--input",
    '{"orderId":"1042"}',
    "--apply",
    "--json",
  ]);
  return { directory, id: actResult.json().id, targetDirectory: createTempDirectory() };
}

test("a link with a one-line change to an example and one Act is under 2,000 characters and unpacks completely", async () => {
  const { directory, id, targetDirectory } = await createShippedWorkspace();
  const { stdout, stderr } = await runCli(directory, [
    "share",
    "--base",
    "https://ringside.example/play/",
  ]);
  expect(stdout).toMatch(/^https:\/\/ringside.example\/play\/#ringside\.1\.\S+\n$/);
  expect(stdout.length).toBeLessThan(2000);
  expect(stderr).toContain("data/customers.csv");

  expect((await runCli(targetDirectory, ["unpack", stdout.trim(), "."])).code).toBe(0);
  expect(readWorkspaceDirectory(targetDirectory)).toEqual(readWorkspaceDirectory(directory));
  expect((await runCli(targetDirectory, STOCK_QUERY_ARGS)).json()).toBe(92);
  expect((await runCli(targetDirectory, ["replay", id])).code).toBe(0);
  expect(existsSync(join(targetDirectory, ".ringside/received"))).toBe(true);
  expect((await runCli(targetDirectory, ["check", "--trust"])).code).toBe(0);
  expect(existsSync(join(targetDirectory, ".ringside/received"))).toBe(false);
});

test("--act includes only the objects that the Act read, and the Act replays", async () => {
  const { directory, id, targetDirectory } = await createShippedWorkspace();
  const { stdout } = await runCli(directory, ["share", "--act", id]);
  const { files, opening: initialView } = await parseLink(stdout);
  const payload = JSON.stringify([...files, initialView]);
  expect([payload.includes("Acme Canteens"), payload.includes("Fjord Ferries")]).toEqual([
    true,
    false,
  ]);

  await runCli(targetDirectory, ["unpack", "-", "."], { stdin: stdout });
  expect((await runCli(targetDirectory, ["check"])).code).toBe(0);
  expect((await runCli(targetDirectory, ["replay", ".ringside/record.json"])).code).toBe(0);
});

test("an extracted zip is a usable workspace directory, with or without the journal", async () => {
  const { directory } = await createShippedWorkspace();
  for (const [flags, expectedStock] of [
    [[], 92],
    [["--no-history"], 95],
  ] as const) {
    await runCli(directory, ["share", "--zip", `${expectedStock}.zip`, ...flags]);
    const entries = Object.entries(
      unzipSync(readFileSync(join(directory, `${expectedStock}.zip`))),
    );
    const targetDirectory = createTempDirectory(
      Object.fromEntries(entries.map(([path, bytes]) => [path, Buffer.from(bytes).toString()])),
    );
    expect((await runCli(targetDirectory, STOCK_QUERY_ARGS)).json()).toBe(expectedStock);
  }
});

test("RULE-17: unpack overwrites nothing, and writes nothing for an invalid link", async () => {
  const files = new Map([["ringside.yaml", "format: 1\n"]]);
  const link = await toLink("", { files });
  const existingDirectory = createTempDirectory({ "ringside.yaml": "mine" });
  expect((await runCli(existingDirectory, ["unpack", link, "."])).code).toBe(65);
  expect(readFileSync(join(existingDirectory, "ringside.yaml"), "utf8")).toBe("mine");

  const journal = { format: 1, applied: [{ id: "forged" }], attempts: [], versions: {}, files: {} };
  for (const invalidLink of [link.slice(0, -5), await toLink("", { files, journal })]) {
    writeFileSync(join(existingDirectory, "link.txt"), invalidLink);
    expect((await runCli(existingDirectory, ["unpack", "@link.txt", "new"])).code).toBe(65);
    expect(readdirSync(existingDirectory)).not.toContain("new");
  }
});
