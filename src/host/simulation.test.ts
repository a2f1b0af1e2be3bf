// Drives real sessions and a plain model with the same random commands. The worst faults need
// several features in a row, which example tests do not find.
import fc from "fast-check";
import { describe, test } from "vitest";
import { createStorageFactories } from "../journal/testing/storage-factories";
import { startLoopbackServer } from "./testing/loopback";
import { checkHistory } from "./testing/simulation/checks";
import { COMMANDS } from "./testing/simulation/commands";
import { Model } from "./testing/simulation/model";
import { System } from "./testing/simulation/system";

const storageFactories = createStorageFactories();
const STORE_NAMES = Object.keys(storageFactories).filter((name) => name !== "memory");
const RULES = "RULE-5, RULE-9, RULE-11, RULE-19, RULE-20, RULE-21, RULE-22";

async function simulate(storeName: string, seed: number, numRuns: number) {
  const bank = await startLoopbackServer((request) => request.reply({}));
  const commandsArbitrary = fc.commands(COMMANDS, { maxCommands: 60, size: "max" });
  const property = fc.asyncProperty(fc.noBias(commandsArbitrary), async (commands) => {
    bank.requests.length = 0;
    const [model, real] = [new Model(), new System(await storageFactories[storeName]!(), bank)];
    await real.start(model.source);
    try {
      await fc.asyncModelRun(() => ({ model, real }), commands);
      await checkHistory(model, real);
    } finally {
      await real.close();
    }
  });
  await fc.assert(property, { seed, numRuns, includeErrorInReport: true });
}

describe.each(STORE_NAMES)("a simulation in %s", (storeName) => {
  const storeIndex = STORE_NAMES.indexOf(storeName);
  test(`${RULES}: hold after every command`, { timeout: 600_000 }, () =>
    simulate(storeName, 1 + storeIndex, 2),
  );
  test(`${RULES}: hold for many seeds`, { tags: ["soak"], timeout: 1_800_000 }, () =>
    simulate(storeName, 100 + storeIndex, 20),
  );
});
