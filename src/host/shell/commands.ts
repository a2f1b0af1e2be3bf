import { Halt, suggestName } from "../../kernel-sim";

/** The shell's commands, each with its argument and help text. */
const SHELL_COMMANDS = {
  commands: ["", "lists everything that you can call, with its types"],
  type: ["EXPR", "prints the type of an expression without running it"],
  apply: ["", "commits the edits of the last block that made any"],
  bindings: ["", "lists the names that you have bound"],
  reset: ["", "clears the bindings and any unapplied edits"],
  help: ["", "prints this help"],
} as const;

export const COMMAND_NAMES = Object.keys(SHELL_COMMANDS).map((name) => `:${name}`);

export const HELP_TEXT = `Enter TypeScript. The last expression is the result, and bindings persist across blocks.
Each block is a separate Act, so later blocks see its edits only once they are applied.

  const n = await dice.roll({ sides: 6 })      runs now, and stores the value
  const roll = () => dice.roll({ sides: 6 })   runs each time it is called

${Object.entries(SHELL_COMMANDS)
  .map(
    ([name, [argumentPlaceholder, helpText]]) =>
      `  ${`:${name} ${argumentPlaceholder}`.padEnd(12)} ${helpText}`,
  )
  .join("\n")}`;

export function parseCommand(text: string): {
  name: keyof typeof SHELL_COMMANDS;
  argument: string;
} {
  const [, name = "", argument = ""] = /^\s*:(\S+)\s*(.*)$/s.exec(text) ?? [];
  const commandName = Object.hasOwn(SHELL_COMMANDS, name)
    ? (name as keyof typeof SHELL_COMMANDS)
    : undefined;
  if (commandName && (SHELL_COMMANDS[commandName][0] === "") === (argument === ""))
    return { name: commandName, argument };
  throw new Halt("invalid", {
    code: "unknown-command",
    message: `Unknown command ${text.trim().slice(0, 40)}.`,
    fix: commandName
      ? `Usage: :${[commandName, SHELL_COMMANDS[commandName][0]].join(" ").trim()}`
      : suggestName(`:${name}`, COMMAND_NAMES),
  });
}
