import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { measureTiming, type BenchmarkRow, type Timing } from "./measure.ts";

// `WORKSPACE` selects a workspace with a ship-order Action, and `ORDER` an order that can ship.
const { WORKSPACE = "examples/shop", ORDER = "1042" } = process.env;
const ACT_ARGV = [
  "dist/node/ringside.js",
  "-w",
  WORKSPACE,
  "act",
  "ship-order",
  "--input",
  `{"orderId":"${ORDER}"}`,
];

// Node reads extra certificates at every start, which would slow the baseline and lower the ratio.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

function measureNodeProcess(argv: string[], outputPattern: RegExp): Promise<Timing> {
  return measureTiming(() => spawnSync(process.execPath, argv, { env, encoding: "utf8" }), {
    runCount: 30,
    assertResult: ({ status, stdout, stderr }) =>
      assert(status === 0 && outputPattern.test(stdout), stderr),
  });
}

export default async function (): Promise<BenchmarkRow[]> {
  const [ringsideTiming, baselineTiming] = [
    await measureNodeProcess(ACT_ARGV, /"tracking"/),
    await measureNodeProcess(["-e", "0"], /^$/),
  ];
  const scenarioName = `From process start, on ${WORKSPACE.split("/").at(-1)}`;
  const target = {
    text: "within 10× node",
    isMet: ringsideTiming.median <= 10 * baselineTiming.median,
  };
  return [
    { scenario: scenarioName, implementation: "ringside act", ...ringsideTiming, target },
    { scenario: scenarioName, implementation: "node -e 0", ...baselineTiming },
  ];
}
