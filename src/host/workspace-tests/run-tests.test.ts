import { expect, test } from "vitest";
import {
  openTestSession,
  RUN_REQUEST,
  buildSellRequest,
  buildShopFiles,
} from "../testing/workspace-fixture";

const FUNCTION_BODY = `const { receipt } = await sys.bank.pay(caps, { to: "a", amount: 1 });
const low = sys.Item.list(caps, { where: { owner: "ada" } }).map((item) => item.id);
sys.Item.create(caps, { name: receipt, stock: low.length, cost: 0, owner: "bo" });
return low;`;

async function collectFailures(tests: Record<string, string>) {
  const files = Object.entries(tests).map(([name, text]) => [`tests/${name}.yaml`, text]);
  const session = await openTestSession(buildShopFiles(FUNCTION_BODY, Object.fromEntries(files)), {
    settings: { live: ["bank"] },
  });
  await session.act(buildSellRequest("tea"));
  const testResults = await session.runTests();
  for (const { passed, failures } of testResults) expect(passed).toBe(failures.length === 0);
  return Object.fromEntries(
    testResults.map(({ file, failures }) => [
      file.slice(6, -5),
      failures.map((failure) => `${failure.line}: ${failure.message}`),
    ]),
  );
}

test("a test runs on the data files and its own objects and Call results, never on the journal or a driver", async () => {
  const sellYaml = "action: sell\ninput: { itemId: tea }\n";
  expect(
    await collectFailures({
      plain: `${sellYaml}expect: { value: 9, calls: [], edits: [{ id: tea, after: { stock: 9 } }] }`,
      objects: `${sellYaml}objects: { Item: { tea: { stock: 0 } } }\nexpect: { outcome: refused, errors: [{ message: Sold out }] }`,
      none: `${sellYaml}time: 2026-07-05T09:00:00+02:00\nexpect: { calls: null, errors: null }`,
      replaced:
        "action: run\nobjects: { Item: { tea: null, pie: { name: P, stock: 1, cost: 1, owner: ada } } }\nexpect: { value: [pie] }",
      mocked: "action: run\nexpect: { edits: [{ before: null, after: { name: MOCK } }] }",
      answered:
        "action: run\ncalls: [{ op: bank.pay, error: { status: 503, message: busy } }]\nexpect: { outcome: failed }",
    }),
  ).toEqual({ plain: [], objects: [], none: [], replaced: [], mocked: [], answered: [] });
});

test("a failing test reports the line and the mismatch", async () => {
  const sellYaml = "action: sell\ninput: { itemId: tea }\n";
  expect(
    await collectFailures({
      value: `${sellYaml}expect:\n  value: 8\n  edits:\n    - after: { stock: 1 }`,
      count: `${sellYaml}expect:\n  edits: []`,
      input:
        "action: run\ncalls: [{ op: bank.pay, input: { to: b, amount: 1 }, output: { receipt: R } }]\nexpect: { edits: [] }",
      unfit: `${sellYaml}objects: { Item: { tea: { stock: many } } }\nexpect: { outcome: invalid }`,
      none: `${sellYaml}expect:\n  edits: null`,
      broken: "action: [",
    }),
  ).toEqual({
    value: ["4: value should be 8, but is 9.", "6: edits[0].after.stock should be 1, but is 9."],
    count: ['4: edits should have length 0, but has length 1: ["Item tea"].'],
    input: [expect.stringContaining("has no recorded result")],
    unfit: [expect.stringContaining("Item tea, in the test's objects: stock")],
    none: ['4: edits should have length 0, but has length 1: ["Item tea"].'],
    broken: [expect.stringMatching(/^1: /)],
  });
});

test("a test generated from a record passes, and includes only the changed objects that it depends on", async () => {
  const session = await openTestSession(buildShopFiles(FUNCTION_BODY), {
    settings: { mock: ["bank"] },
  });
  const steps = [
    { do: "Item.update", with: { id: "tea", owner: "bo" } },
    { do: "Item.create", with: { id: "no", name: "Pie", stock: 1, cost: 1, owner: "ada" } },
  ];
  await session.act({ action: "objects.edit", input: { steps } });
  await session.act(buildSellRequest("jam"));
  const tests = {
    "tests/run.yaml": await session.generateTest((await session.act(RUN_REQUEST)).id),
    "tests/sell.yaml": await session.generateTest(
      (await session.act(buildSellRequest("jam"), { principal: "bo" })).id,
    ),
  };
  expect(tests["tests/sell.yaml"]).not.toContain("Pie");
  await session.setFiles(buildShopFiles(FUNCTION_BODY, tests), { checked: true });
  const testResults = await session.runTests();
  expect(testResults.map((result) => result.failures)).toEqual([[], []]);
  expect(await session.replayToStep(testResults[1]!.record.id, { step: 1 })).toMatchObject({
    locals: expect.arrayContaining([{ name: "stock", text: "4999" }]),
  });
});
