import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { createTempDirectory, runCli } from "../src/cli/testing/run-cli";
import { EXAMPLES } from "../src/workspace/examples";

test("the catalogue lists every example", () => {
  const exampleDirectories = readdirSync(import.meta.dirname, { withFileTypes: true }).filter(
    (entry) => entry.isDirectory(),
  );
  const names = exampleDirectories.map(({ name }) => name).filter((name) => name !== "testing");
  expect(EXAMPLES.map(({ name }) => name).sort()).toEqual(names.sort());
});

test.each(EXAMPLES)(
  "$name passes check and its tests, and its initial Act succeeds",
  async ({ load, opening: initialView }) => {
    const { files } = await load();
    const directory = createTempDirectory(Object.fromEntries(files));
    const { file, action, input = {}, principal = "owner" } = initialView;
    if (file !== undefined) expect([...files.keys()]).toContain(file);

    const commands = [["check"]];
    if (action)
      commands.push(["test"], ["act", action, "--input", JSON.stringify(input), "--as", principal]);
    for (const command of commands) {
      const { code, stdout, stderr } = await runCli(directory, command);
      expect(code, stdout + stderr).toBe(0);
    }
  },
);
