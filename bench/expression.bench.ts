import assert from "node:assert/strict";
import { evaluateQuery, Store, type Program } from "../src/kernel-sim/index.ts";
import { loadWorkspace } from "../src/workspace/index.ts";
import { measureTiming, type BenchmarkRow } from "./measure.ts";

const MANIFEST_YAML = `
format: 1
name: Bench
kinds:
  Order:
    props: { freight: number, units: integer }
`;

export default async function (): Promise<BenchmarkRow[]> {
  const orders = Array.from({ length: 100_000 }, (_, index) => ({
    id: String(index),
    freight: ((index * 7919) % 10_000) / 100,
    units: (index * 31) % 20,
  }));
  const { definitions } = loadWorkspace(new Map([["ringside.yaml", MANIFEST_YAML]]));
  const store = new Store(definitions, new Map([["Order", orders]]));
  // The expression runs no Function and no recipe.
  const program = { definitions, engine: {} } as Program;
  const readOptions = { principal: "owner", time: "2026-07-05T09:30:00.000Z" };

  const sumWithChain = (): number =>
    orders
      .filter((order) => order.units > 5 && order.freight < 80)
      .map((order) => order.freight)
      .reduce((totalFreight, freight) => totalFreight + freight, 0);
  const sumWithLoop = (): number => {
    let totalFreight = 0;
    for (const order of orders)
      if (order.units > 5 && order.freight < 80) totalFreight += order.freight;
    return totalFreight;
  };
  const expression = "Order.filter(o, o.units > 5 && o.freight < 80).map(o, o.freight).sum()";
  const expectedTotal = sumWithLoop();
  const options = {
    runCount: 100,
    assertResult: (result: unknown) => assert.equal(result, expectedTotal),
  };
  const chainTiming = await measureTiming(sumWithChain, options);
  const ringsideTiming = await measureTiming(
    () => evaluateQuery(program, store, expression, readOptions).value,
    options,
  );

  const scenarioName = "A filter and a sum over 100,000 objects";
  const target = {
    text: "within 15× the same chain",
    isMet: ringsideTiming.median <= 15 * chainTiming.median,
  };
  return [
    {
      scenario: scenarioName,
      implementation: "Ringside, as an expression",
      ...ringsideTiming,
      target,
    },
    { scenario: scenarioName, implementation: "plain JavaScript, the same chain", ...chainTiming },
    {
      scenario: scenarioName,
      implementation: "plain JavaScript, as one loop",
      ...(await measureTiming(sumWithLoop, options)),
    },
  ];
}
