import assert from "node:assert/strict";
import { openSession } from "../src/host/node.ts";
import { Shell } from "../src/host/shell/index.ts";
import { readWorkspaceDirectory } from "../src/workspace/node.ts";
import { measureTiming, type BenchmarkRow } from "./measure.ts";

export default async function (): Promise<BenchmarkRow[]> {
  const session = await openSession({ files: readWorkspaceDirectory("examples/spellbook") });
  const shell = new Shell(session, { principal: "wizard" });
  await shell.submitEntry("const roll = () => dice.roll({ sides: 6 }); let total = 0");

  // Each block has different source text, so no result comes from a cache.
  let blockCount = 0;
  const enterBlock = () =>
    shell.submitEntry(
      `total += await roll(); Spell.list({ limit: 2 }).length + total * ${++blockCount}`,
    );
  const timing = await measureTiming(enterBlock, {
    runCount: 100,
    assertResult: ({ value }) => assert.equal(value, 2 + 6 * blockCount * blockCount),
  });
  await session.close();
  const scenarioName =
    "A warm shell block with a read, a Call and two bindings, type check included";
  return [
    {
      scenario: scenarioName,
      implementation: "Ringside",
      ...timing,
      target: { text: "under 100 ms", isMet: timing.median < 100 },
    },
  ];
}
