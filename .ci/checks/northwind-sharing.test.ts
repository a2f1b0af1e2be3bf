import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, runCli } from "../../src/cli/testing/run-cli";
import { readWorkspaceDirectory } from "../../src/workspace/node";
import { copyExternalWorkspace } from "./external-workspace";

async function createNorthwindWithAppliedAct() {
  const directory = copyExternalWorkspace("northwind");
  await runCli(directory, ["act", "ship-order", "--input", '{"orderId":"11019"}', "--apply"]);
  return directory;
}

test.each(["link", "zip"])(
  "Northwind is shared as a %s, and its tests pass after unpacking",
  async (format) => {
    const [sourceDirectory, targetDirectory] = [
      await createNorthwindWithAppliedAct(),
      createTempDirectory(),
    ];
    const zipPath = join(sourceDirectory, "northwind.zip");
    const { stdout } = await runCli(
      sourceDirectory,
      format === "zip" ? ["share", "--zip", zipPath] : ["share"],
    );
    await runCli(targetDirectory, ["unpack", format === "zip" ? zipPath : stdout, "."]);

    expect(readWorkspaceDirectory(targetDirectory)).toEqual(
      readWorkspaceDirectory(sourceDirectory),
    );
    for (const commandArgs of [["check"], ["test"], ["replay", "--all"]]) {
      const { code, stderr } = await runCli(targetDirectory, commandArgs);
      expect(code, stderr).toBe(0);
    }
    expect((await runCli(targetDirectory, ["query", "Order.get('11019').tracking"])).json()).toBe(
      "TRK-11019",
    );
  },
);
