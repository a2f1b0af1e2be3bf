import { readFileSync, rmSync, writeFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import {
  createCountersWorkspace,
  requestServer,
  spawnServer,
} from "../../server/testing/server-fixture";
import { runCli } from "./run-cli";

/**
 * Creates a workspace of counters. It is removed, and its servers are stopped, when the test ends.
 * @param journal Passed to every command as `--journal`.
 */
export function createCountersDirectory(journal?: string) {
  const path = createCountersWorkspace();
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  const journalArgs = journal === undefined ? [] : ["--journal", journal];

  const runCommand = (argv: string[], options?: Parameters<typeof runCli>[2]) =>
    runCli(path, [...argv, ...journalArgs], options);
  /** Runs a command that must exit with 0. */
  const runOrFail = async (...argv: string[]) => {
    const result = await runCommand(argv);
    expect(result.code, result.stderr).toBe(0);
    return result;
  };
  const writeFile = (file: string, content: string | Uint8Array) => {
    mkdirSync(dirname(join(path, file)), { recursive: true });
    writeFileSync(join(path, file), content);
  };
  return {
    path,
    runCommand,
    runOrFail,
    writeFile,
    editFile: (file: string, searchText: string, replacementText: string) => {
      const text = readFileSync(join(path, file), "utf8");
      expect(text).toContain(searchText);
      writeFile(file, text.replace(searchText, replacementText));
    },
    applyAct: (action: string, input: object) =>
      runOrFail("act", action, "--input", JSON.stringify(input), "--apply"),
    evaluateQuery: async (expression: string) => (await runOrFail("query", expression)).json(),
    createToken: async () => (await runOrFail("token", "writer")).stdout.trim(),
    startServer: async (token: string, ...options: string[]) => {
      const server = await spawnServer(path, "--caps", "*", ...journalArgs, ...options);
      onTestFinished(async () => {
        await server.stop();
      });
      return {
        ...server,
        applyAct: (action: string, input: object) =>
          requestServer(`${server.url}/sys/act/${action}?apply=true`, token, input, {
            "idempotency-key": crypto.randomUUID(),
          }),
        evaluateQuery: (expression: string) =>
          requestServer(`${server.url}/sys/query`, token, { expression }),
        getHealthStatus: async () => (await requestServer(`${server.url}/health`)).status,
      };
    },
  };
}
