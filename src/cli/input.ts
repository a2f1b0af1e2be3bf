import { buffer } from "node:stream/consumers";
import type { ActionRequest, Session } from "../host";
import { Halt, parseJsonAs } from "../kernel-sim";
import { decodeText } from "../workspace";
import { readTextFile } from "../workspace/node";
import type { Cli } from "./cli";

/**
 * Returns the contents of the file for `@FILE`, stdin for `-` and `@-`, and otherwise `argument`
 * itself.
 */
export async function readArgumentText(cli: Cli, argument: string): Promise<string> {
  if (/^@?-$/.test(argument)) return decodeText("stdin", await buffer(cli.processContext.stdin));
  const file = /^@(.+)/.exec(argument)?.[1];
  return file === undefined ? argument : readTextFile(cli.resolvePath(file), file);
}

/** Builds the request for `action`. `argument` is the value of `--input`. */
export async function readActionRequest(
  cli: Cli,
  session: Session,
  action: string,
  argument = "{}",
): Promise<ActionRequest> {
  const jsonText = await readArgumentText(cli, argument);
  const props = session.workspace.definitions.actions.get(action)?.input ?? new Map();
  const errorContext = { subject: `The input of ${action}`, outcome: "invalid" } as const;
  try {
    return { action, input: parseJsonAs({ type: "props", props }, jsonText, errorContext) };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new Halt("invalid", {
      code: "bad-json",
      message: `--input is not valid JSON: ${error.message}`,
      fix: 'Put keys and strings in double quotes: --input \'{"orderId": "1042"}\'.',
      ...(/^@[^-]/.test(argument) && { file: argument.slice(1) }),
    });
  }
}
