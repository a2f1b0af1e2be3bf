import { expect, test } from "vitest";
import { createTempDirectory, runCli } from "../../src/cli/testing/run-cli";
import { convertAllRecipes } from "../../src/recipes/testing/convert-all-recipes";
import { readWorkspaceDirectory } from "../../src/workspace/node";

test.each([
  "../shared/workspaces/northwind",
  "examples/shop",
  "examples/payables",
  "examples/package-set",
])("%s passes its tests with its recipes converted to Functions", async (path) => {
  const files = convertAllRecipes(readWorkspaceDirectory(path));
  expect([...files.keys()].filter((file) => file.startsWith("recipes/"))).toEqual([]);
  const directory = createTempDirectory(Object.fromEntries(files));
  for (const command of ["check", "test"]) {
    const { code, stdout, stderr } = await runCli(directory, [command]);
    expect(code, stdout + stderr).toBe(0);
  }
});
