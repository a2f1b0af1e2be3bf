import { expect, test } from "vitest";
import { buildLiveSettings, startLoopbackServer } from "../testing/loopback";
import {
  openTestSession,
  RUN_REQUEST,
  buildSellRequest,
  getStock,
  buildShopFiles,
} from "../testing/workspace-fixture";

/**
 * The engine never polls for interrupts inside this built-in, so only terminating the worker stops
 * it.
 */
const BLOCKING_BUILTIN = `"a".repeat(1e7).indexOf("a".repeat(1e5) + "b");`;
const UNBOUNDED_LIMITS = { time: 1e6, steps: 1e15 };

/** With `n` = 1, makes one Call and hangs. Otherwise makes two Calls in sequence. */
const branchingFiles = buildShopFiles(`
  const first = await sys.bank.rate(caps, { of: "first-" + n });
  if (n === 1) ${BLOCKING_BUILTIN}
  const second = await sys.bank.rate(caps, { of: "second" });
  sys.Item.update(caps, "tea", { stock: first.rate + second.rate });
  return Math.random();`);
const blockingRequest = { ...RUN_REQUEST, input: { n: 1 } };

test("RULE-15: a stuck worker is terminated at the time limit, and the next Act succeeds", async () => {
  const body = `console.log("before"); await sys.mail.send(caps, { to: "a" }); ${BLOCKING_BUILTIN} return null;`;
  const session = await openTestSession(buildShopFiles(body));
  await session.act(buildSellRequest("tea"));
  const record = await session.act(RUN_REQUEST, { limits: { time: 1 } });
  expect(record).toMatchObject({
    outcome: "limit",
    edits: [],
    errors: [{ field: "time" }],
    logs: [{ text: "before" }],
    calls: [{ op: "mail.send", output: { accepted: true }, mode: "mock" }],
  });
  // The error would have a `line` if the guest had enforced the limit itself.
  expect(record.errors[0].line).toBeUndefined();
  expect((await session.replay(record.id)).outcome).toBe("ok");
  expect((await session.act(buildSellRequest("tea"))).value).toBe(8);
});

test("waiting for a Call does not count as computing", async () => {
  const loopbackServer = await startLoopbackServer((request) =>
    setTimeout(() => request.reply({ rate: 1 }), 1500),
  );
  const session = await openTestSession(branchingFiles, {
    settings: buildLiveSettings(loopbackServer),
  });
  expect((await session.act(RUN_REQUEST, { limits: { time: 2 } })).applied).toBe(true);
});

test.each([
  ["a loop", "for (;;);"],
  ["a built-in", BLOCKING_BUILTIN],
])("an abort ends %s, and applies nothing", async (_, body) => {
  const session = await openTestSession(
    buildShopFiles(`sys.Item.update(caps, "tea", { stock: 0 }); ${body} return null;`),
  );
  await session.preview(buildSellRequest("tea"));
  const record = await session.act(RUN_REQUEST, {
    limits: UNBOUNDED_LIMITS,
    signal: AbortSignal.timeout(300),
  });
  expect(record).toMatchObject({ outcome: "stopped", edits: [] });
  expect(await getStock(session, "tea")).toBe(10);
});

test.each([1, 3])(
  "with %i workers, an Act resumes from its Call results when another Act hangs its worker",
  async (workerCount) => {
    const loopbackServer = await startLoopbackServer(
      (request) => request.url.includes("first") && request.reply({ rate: 3 }),
    );
    const session = await openTestSession(branchingFiles, {
      settings: buildLiveSettings(loopbackServer),
      workers: workerCount,
    });
    const waitingAct = session.act(RUN_REQUEST);
    const secondRequest = await loopbackServer.waitForRequest(1);
    const controller = new AbortController();
    const stuckAct = session.act(blockingRequest, {
      limits: workerCount === 1 ? { time: 1 } : UNBOUNDED_LIMITS,
      signal: controller.signal,
    });
    await loopbackServer.waitForRequest(2);
    setTimeout(() => secondRequest.reply({ rate: 4 }), 300);

    const record = await waitingAct;
    expect(record).toMatchObject({ applied: true, edits: [{ after: { stock: 7 } }] });
    expect(loopbackServer.requests).toHaveLength(3);
    expect((await session.replay(record.id)).outcome).toBe("ok");
    controller.abort();
    expect((await stuckAct).outcome).toBe(workerCount === 1 ? "limit" : "stopped");
  },
);

test("any number of infinite Acts from one principal leave a worker for other principals", async () => {
  const session = await openTestSession(buildShopFiles(`${BLOCKING_BUILTIN} return null;`), {
    workers: 2,
  });
  const controller = new AbortController();
  const options = { principal: "bo", limits: UNBOUNDED_LIMITS, signal: controller.signal };
  const infiniteActs = [1, 2, 3].map(() => session.act(RUN_REQUEST, options));
  const records = await Promise.all(
    [1, 2].map(() => session.act(buildSellRequest("tea"), { principal: "ada" })),
  );
  expect(records.map((record) => record.applied)).toEqual([true, true]);
  controller.abort();
  expect((await Promise.all(infiniteActs)).map((record) => record.outcome)).toEqual([
    "stopped",
    "stopped",
    "stopped",
  ]);
});

test(
  "an Act that hangs only on re-evaluation does not block other commits",
  { tags: ["soak"] },
  async () => {
    const session = await openTestSession(
      buildShopFiles(`if (sys.Item.get(caps, "tea").stock < 10) ${BLOCKING_BUILTIN} return null;`),
    );
    await session.preview(RUN_REQUEST);
    const { record } = await session.preview(RUN_REQUEST, { limits: UNBOUNDED_LIMITS });
    await session.act(buildSellRequest("tea"));
    const controller = new AbortController();
    const pendingApply = session.apply(record.id, { signal: controller.signal });
    expect((await session.act(buildSellRequest("tea"), { principal: "ada" })).applied).toBe(true);
    controller.abort();
    expect((await pendingApply).outcome).toBe("stopped");
  },
);

test("close aborts running requests and rejects new ones", async () => {
  const loopbackServer = await startLoopbackServer();
  const session = await openTestSession(branchingFiles, {
    settings: buildLiveSettings(loopbackServer),
  });
  const pendingAct = session.act(RUN_REQUEST);
  await loopbackServer.waitForRequest(0);
  await session.close();
  expect(await pendingAct).toMatchObject({ outcome: "stopped", calls: [{ status: "unknown" }] });
  await expect(session.query("1")).rejects.toMatchObject({ outcome: "stopped" });
});

test("a large edit-set and its timeline are transferred and stored complete and in order", async () => {
  const body = `for (let i = 0; i < 4500; i++) sys.Item.create(caps, { name: "", stock: i, cost: 0, owner: "" }); return null;`;
  const session = await openTestSession(buildShopFiles(body));
  const { record, timeline = [] } = await session.preview(RUN_REQUEST, { trace: true });
  expect(record.edits.map(({ after }) => after?.stock)).toEqual(
    Array.from({ length: 4500 }, (_, index) => index),
  );
  expect(timeline.flatMap((event) => (event.type === "edit" ? [event.edit] : []))).toEqual(
    record.edits,
  );
  await session.act(buildSellRequest("tea"));
  expect(await session.apply(record.id)).toEqual({ ...record, base: 1, applied: true });
  expect(await session.record(record.id)).toEqual({ ...record, base: 1, applied: true });
  expect((await session.query("size(Item)")).value).toBe(4502);
});
