import { McpServer, type CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import manifest from "../../../package.json" with { type: "json" };
import type { Session } from "../../host";
import { countEdits, Shell, type ShellReply } from "../../host/shell";
import { Halt, captureResult, type ActRecord } from "../../kernel-sim";
import { withCallerFixes } from "../caller-fixes";

/** A result consumes the agent's context, so this is far below the `output` limit. */
const MAX_RESULT_LENGTH = 200_000;
const MAX_EDITS_IN_RESULT = 100;

const SERVER_INSTRUCTIONS = `Call commands first: it lists every name in scope, with types.
Use query to read, and preview to run TypeScript or an Action. A preview commits nothing, and shows the edits that it would make.`;

export interface McpServerOptions {
  readonly principal: string;
  readonly time?: string;
  readonly seed?: string;
  /** Whether to register the `apply` tool. */
  readonly apply: boolean;
}

/** Creates an MCP server that exposes one principal's shell as tools. */
export function createMcpServer(
  session: Session,
  { apply, ...requestOptions }: McpServerOptions,
): McpServer {
  const shell = new Shell(session, requestOptions);
  const mcpServer = new McpServer(
    { name: "ringside", version: manifest.version },
    { instructions: SERVER_INSTRUCTIONS },
  );
  const annotations = { readOnlyHint: true };

  mcpServer.registerTool(
    "commands",
    {
      description: "Lists every Action, kind and driver op in scope, with its types.",
      annotations,
    },
    () => runTool(() => shell.submitEntry(":commands")),
  );
  mcpServer.registerTool(
    "type",
    {
      description:
        "Type-checks TypeScript and returns the type of its last expression. Nothing runs.",
      inputSchema: z.strictObject({ source: z.string() }),
      annotations,
    },
    ({ source }, { mcpReq }) => runTool(() => shell.submitEntry(`:type ${source}`, mcpReq.signal)),
  );
  mcpServer.registerTool(
    "query",
    {
      description:
        "Evaluates a CEL expression. Each kind that you can read is the list of its objects: Order.filter(o, o.total > 1000).map(o, o.id)",
      inputSchema: z.strictObject({ expression: z.string() }),
      annotations,
    },
    ({ expression }, { mcpReq: { signal } }) =>
      runTool(async () => {
        const { value } = await session.query(expression, { ...requestOptions, signal });
        return { outcome: "ok", value };
      }),
  );
  mcpServer.registerTool(
    "preview",
    {
      description:
        "Runs a block of TypeScript as an Act and commits nothing. Returns the value of its last expression, its edits and Calls, and its id. " +
        "The scope contains the names that the commands tool lists, and the bindings of earlier blocks. To run an Action: await act.shipOrder({ … })",
      inputSchema: z.strictObject({ source: z.string() }),
      annotations,
    },
    ({ source }, { mcpReq }) => runTool(() => shell.runBlock(source, mcpReq.signal)),
  );
  if (apply) {
    mcpServer.registerTool(
      "apply",
      {
        description:
          "Commits exactly the edits of a preview. The outcome is conflict if the edits would now be different.",
        inputSchema: z.strictObject({
          id: z.string().describe("The id returned by the preview tool."),
        }),
        annotations: { destructiveHint: true, idempotentHint: true },
      },
      ({ id }) =>
        runTool(async () => {
          const record = await session.apply(id, requestOptions);
          return { outcome: record.outcome, record, errors: record.errors };
        }),
    );
  }
  return mcpServer;
}

const MCP_FIXES = {
  "live-write-not-approved":
    "No tool can send a live write. Ask the server's operator to run this Act.",
};

async function runTool(task: () => Promise<ShellReply>): Promise<CallToolResult> {
  const result = await captureResult(task);
  const reply: ShellReply = result.outcome === "ok" ? result.value : result;
  const { outcome, value, text, record, errors, warnings } = withCallerFixes(reply, MCP_FIXES);
  const resultText =
    text ??
    JSON.stringify({ outcome, value, errors, warnings, ...(record && summarizeRecord(record)) });
  if (text === undefined && resultText.length > MAX_RESULT_LENGTH)
    return runTool(() => Promise.reject(createResultTooLargeError(resultText.length)));
  return { content: [{ type: "text", text: resultText }], isError: outcome !== "ok" };
}

function summarizeRecord(record: ActRecord): object {
  const { id, applied, calls, logs } = record;
  const edits = record.edits.slice(0, MAX_EDITS_IN_RESULT);
  return { id, applied, editCount: countEdits(record), edits, calls, logs };
}

function createResultTooLargeError(resultLength: number): Halt {
  return new Halt("limit", {
    code: "too-large",
    message: `The result has ${resultLength} characters, which exceeds the maximum of ${MAX_RESULT_LENGTH}.`,
    fix: "Request less data: use limit, take(n), a count, or only the props that you need.",
  });
}
