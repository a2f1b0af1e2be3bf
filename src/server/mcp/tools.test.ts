import { rmSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { CLI_PATH, createCountersWorkspace } from "../testing/server-fixture";
import { runCli } from "../../cli/testing/run-cli";

const directory = createCountersWorkspace();
afterAll(() => rmSync(directory, { recursive: true }));

async function connectAgent(...options: string[]) {
  const client = new Client({ name: "test", version: "1" });
  const args = [CLI_PATH, "mcp", "-w", directory, "--caps", "Counter.*", ...options];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  onTestFinished(() => client.close());
  const callTool = async (name: string, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const { text } = content[0] as { text: string };
    return { isError, text, json: () => JSON.parse(text) };
  };
  return { callTool, toolNames: (await client.listTools()).tools.map(({ name }) => name) };
}

test("with --apply, an agent can read, preview and commit, within --caps", async () => {
  const { callTool, toolNames } = await connectAgent("--as", "writer", "--apply");
  expect(toolNames).toEqual(["commands", "type", "query", "preview", "apply"]);
  expect((await callTool("commands")).text).toContain(
    "act.add(input: { id: string; by?: number; note?: JsonLike | null }): Promise<number>",
  );
  expect((await callTool("type", { source: "Counter.list()" })).text).toBe("CounterRow[]");

  const previewResult = (
    await callTool("preview", { source: 'await act.add({ id: "a", by: 5 })' })
  ).json();
  expect(previewResult).toMatchObject({
    value: 5,
    applied: false,
    edits: [{ after: { value: 5 } }],
  });
  const getCounterValue = async () =>
    (await callTool("query", { expression: "Counter.get('a').value" })).json().value;
  expect(await getCounterValue()).toBe(0);
  expect((await callTool("apply", { id: previewResult.id })).json()).toMatchObject({
    outcome: "ok",
    applied: true,
  });
  expect(await getCounterValue()).toBe(5);
  expect(
    (await callTool("preview", { source: 'await act.close({ id: "a" })' })).json(),
  ).toMatchObject({
    outcome: "denied",
    errors: [{ message: expect.stringMatching(/history\.snapshot/) }],
  });
  expect(await callTool("preview", { source: '"x".repeat(300_000)' })).toMatchObject({
    isError: true,
    text: expect.stringContaining("too-large"),
  });
});

test("without --apply, an agent cannot commit", async () => {
  const { callTool, toolNames } = await connectAgent("--as", "writer");
  expect(toolNames).not.toContain("apply");
  await callTool("preview", { source: 'await act.add({ id: "b" })' });
  expect(await callTool("preview", { source: ":apply" })).toMatchObject({ isError: true });
  expect((await callTool("query", { expression: "Counter.get('b').value" })).json().value).toBe(0);
});

test("an agent is limited to its principal's exports", async () => {
  const { callTool } = await connectAgent("--as", "reader");
  expect((await callTool("preview", { source: 'await act.add({ id: "a" })' })).json().outcome).toBe(
    "invalid",
  );
  expect((await callTool("query", { expression: "Counter.map(c, c.secret)" })).json().outcome).toBe(
    "denied",
  );
});

test.each([
  ["--as writer"],
  ["--caps *"],
  ["--caps * --as owner"],
  ["--caps * --as writer --engine native"],
])("mcp %s is a usage error", async (options) => {
  expect(await runCli(directory, ["mcp", ...options.split(" ")])).toMatchObject({
    code: 2,
    stdout: "",
  });
});
