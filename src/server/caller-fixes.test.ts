import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { runCli } from "../cli/testing/run-cli";
import { createCountersWorkspace, requestServer, spawnServer } from "./testing/server-fixture";

test("a fix names a flag on the command line, and the operator for a remote caller", async () => {
  const directory = createCountersWorkspace();
  const token = (await runCli(directory, ["token", "writer"])).stdout.trim();
  const ceilingArguments = ["--caps", "Counter.read"];
  const server = await spawnServer(directory, ...ceilingArguments);
  onTestFinished(async () => {
    await server.stop();
    rmSync(directory, { recursive: true });
  });
  const stdin = 'await act.add({ id: "a" })';
  const operatorFix = "Ask the server's operator to allow `Counter.update`.";

  const { body } = await requestServer(`${server.url}/sys/act/add`, token, { id: "a" });
  expect(body.errors).toMatchObject([{ code: "capability-not-allowed", fix: operatorFix }]);
  const remoteResult = await runCli(
    directory,
    ["shell", "--remote", server.url, "--token", token],
    {
      stdin,
    },
  );
  expect(remoteResult.stderr).toContain(operatorFix);
  const localResult = await runCli(directory, ["shell", "--as", "writer", ...ceilingArguments], {
    stdin,
  });
  expect(localResult.stderr).toContain("Allow it with --caps Counter.update.");
});
