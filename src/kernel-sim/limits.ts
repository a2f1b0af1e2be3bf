import { estimateJsonBytes, type Json } from "./json";
import { Halt } from "./problem";

export const DEFAULT_LIMITS = {
  steps: 200_000_000,
  time: 10,
  heap: 268_435_456,
  output: 16_777_216,
  calls: 10_000,
  callTime: 30,
  edits: 250_000,
  writeBytes: 134_217_728,
  compileTime: 20,
};

export type LimitName = keyof typeof DEFAULT_LIMITS;
export type Limits = Readonly<Record<LimitName, number>>;

/** The unit of each limit, worded to follow a number. */
export const LIMIT_UNITS: Readonly<Record<LimitName, string>> = {
  steps: "loop iterations and calls",
  time: "seconds of computation",
  heap: "bytes of memory",
  output: "bytes in one value",
  calls: "Calls in one Act",
  callTime: "seconds for one Call",
  edits: "edited objects",
  writeBytes: "bytes in one edit-set",
  compileTime: "seconds of type checking",
};

export function createLimitError(name: LimitName, limits: Limits): Halt {
  return new Halt("limit", {
    code: "limit-reached",
    field: name,
    message: `The ${name} limit was reached: ${limits[name]} ${LIMIT_UNITS[name]}.`,
    fix: `Reduce the workload, or raise the \`${name}\` limit (\`limits\` in ringside.yaml).`,
  });
}

export function assertWithinOutputLimit(value: Json, limits: Limits): void {
  if (estimateJsonBytes(value) > limits.output) throw createLimitError("output", limits);
}
