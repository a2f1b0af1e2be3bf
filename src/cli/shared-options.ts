import { Option, type Command } from "commander";
import type { Settings } from "../host";
import {
  listCapabilities,
  checkCapabilityPattern,
  DEFAULT_LIMITS,
  suggestName,
  type Definitions,
  type Limits,
} from "../kernel-sim";
import { UsageError } from "./exit";
import { addBaseUrl, addLimit, createRepeatableParser, parseTime } from "./option-values";
import type { ProcessContext } from "./process-context";

export interface SharedOptions {
  readonly workspace?: string;
  readonly journal?: string;
  readonly json?: boolean;
  readonly as?: string;
  readonly caps?: readonly string[];
  readonly limit?: Partial<Limits>;
  readonly live?: readonly string[];
  readonly mock?: readonly string[];
  readonly secret?: readonly string[];
  readonly baseUrl?: Readonly<Record<string, string>>;
  readonly time?: string;
  readonly seed?: string;
  readonly engine?: "sandbox" | "native";
}

export function addSharedOptions(program: Command): void {
  const engineOption = new Option(
    "--engine <name>",
    "native runs trusted Functions on the JIT, and does not enforce the steps and heap limits",
  );
  program
    .option(
      "-w, --workspace <dir>",
      "the workspace directory (default: the current directory or its nearest parent with ringside.yaml)",
    )
    .option(
      "--journal <file|url>",
      "a SQLite file or a postgres:// URL (default: .ringside/journal.db)",
    )
    .option("--json", "print the full record or report as JSON, for any outcome")
    .option("--as <principal>", "run as this principal (default: owner)")
    .option(
      "--caps <pattern>",
      "allow only these capabilities; repeatable",
      createRepeatableParser("--caps"),
    )
    .option(
      "--limit <name=n>",
      `set ${Object.keys(DEFAULT_LIMITS).join(", ")}; repeatable`,
      addLimit,
    )
    .option(
      "--live <driver>",
      "send this driver's Calls instead of mocking them; repeatable",
      createRepeatableParser("--live"),
    )
    .option(
      "--mock <driver>",
      "apply even though this driver was mocked; repeatable",
      createRepeatableParser("--mock"),
    )
    .option(
      "--secret <name>",
      "pass this environment variable as a secret; repeatable",
      createRepeatableParser("--secret"),
    )
    .option("--base-url <driver=url>", "point a driver at another origin; repeatable", addBaseUrl)
    .option("--time <datetime>", "the time of the Act (default: now)", parseTime)
    .option("--seed <text>", "the seed for the Act's randomness and new ids (default: random)")
    .addOption(engineOption.choices(["sandbox", "native"]));
}

export function buildSettings(options: SharedOptions, env: ProcessContext["env"]): Settings {
  const { caps, limit: limits, live, mock, baseUrl: baseUrls, engine, secret = [] } = options;
  const secretEntries = secret.map((name) => {
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    if (value) return [name, value];
    throw new UsageError(
      "An environment variable named by --secret is not set. Pass the variable's name, not its value.",
    );
  });
  return { caps, limits, live, mock, baseUrls, engine, secrets: Object.fromEntries(secretEntries) };
}

/**
 * Rejects unknown capability and driver names, which would otherwise be ignored: `--live carier`
 * would leave `carrier` mocked.
 */
export function validateOptionNames(options: SharedOptions, definitions: Definitions): void {
  const { caps = [], live = [], mock = [], baseUrl = {} } = options;
  for (const pattern of caps) {
    const [problem] = checkCapabilityPattern(pattern, listCapabilities(definitions));
    if (problem) throw new UsageError(`--caps ${problem.message} ${problem.fix}`);
  }
  for (const driver of [...live, ...mock, ...Object.keys(baseUrl)]) {
    if (definitions.drivers.has(driver)) continue;
    throw new UsageError(
      `Driver ${driver} does not exist. ${suggestName(driver, definitions.drivers.keys())}`,
    );
  }
  const conflictingDriver = live.find((driver) => mock.includes(driver));
  if (conflictingDriver !== undefined)
    throw new UsageError(`${conflictingDriver} cannot be both --live and --mock.`);
}
