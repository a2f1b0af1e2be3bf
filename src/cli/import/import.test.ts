import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, runCli } from "../testing/run-cli";

const EMPTY_WORKSPACE = { "ringside.yaml": "format: 1\n" };
const VISITS_CSV = "code;day;fee;note\n007;01/02/2024;3,50;x\n";

test("an ambiguous date requires --date-order, --dry-run writes nothing, and overrides are applied", async () => {
  const directory = createTempDirectory({ ...EMPTY_WORKSPACE, "visits.csv": VISITS_CSV });
  const ambiguousResult = await runCli(directory, ["import", "visits.csv"]);
  expect(ambiguousResult).toMatchObject({
    code: 65,
    stderr: expect.stringMatching(/visits\.csv:2[^]*--date-order dmy/),
  });
  await runCli(directory, ["import", "visits.csv", "--date-order", "dmy", "--dry-run"]);
  expect(existsSync(join(directory, "data"))).toBe(false);

  await runCli(directory, [
    "import",
    "visits.csv",
    "--date-order",
    "dmy",
    "--name",
    "Call",
    "--type",
    "note=none",
  ]);
  expect((await runCli(directory, ["query", "Call"])).json()).toEqual([
    { id: "007", day: "2024-02-01", fee: 3.5 },
  ]);
});

test("each sheet of a workbook becomes a kind", async () => {
  const workbookPath = resolve("src/workspace/import/fixtures/tastings.xlsx");
  const { kinds } = (
    await runCli(createTempDirectory(EMPTY_WORKSPACE), ["import", workbookPath])
  ).json();
  expect(kinds.map(({ name }) => name)).toEqual(["Taster", "Tasting"]);
});

test("a file in data/ is not copied, and another file with the same name does not overwrite it", async () => {
  const directory = createTempDirectory({
    ...EMPTY_WORKSPACE,
    "data/tags.csv": "id\na\n",
    "tags.csv": "id\nb\n",
  });
  expect((await runCli(directory, ["import", "tags.csv"])).json().kinds[0].file).toBe(
    "data/tags-2.csv",
  );
  expect((await runCli(directory, ["import", "data/tags.csv"])).json().kinds[0].file).toBe(
    "data/tags.csv",
  );
  expect(readFileSync(join(directory, "data/tags.csv"), "utf8")).toBe("id\na\n");
});

test.each([
  [["--key", "cod"], "Did you mean code?"],
  [["--type", "fee=numbr"], "Did you mean number?"],
  [["--type", "fee"], "COLUMN=TYPE"],
])("%j is a usage error", async (options, expectedMessage) => {
  const result = await runCli(
    createTempDirectory({ ...EMPTY_WORKSPACE, "visits.csv": VISITS_CSV }),
    ["import", "visits.csv", ...options],
  );
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(expectedMessage) });
});
