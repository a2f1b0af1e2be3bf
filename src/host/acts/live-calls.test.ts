import { describe, expect, test, vi } from "vitest";
import type { Files } from "../../workspace";
import { Journal, createMemoryJournal } from "../../journal";
import {
  buildLiveSettings,
  startLoopbackServer,
  SECRET_TOKEN,
  type LoopbackServer,
} from "../testing/loopback";
import {
  replaceInFile,
  openTestSession,
  RUN_REQUEST,
  buildSellRequest,
  buildShopFiles,
} from "../testing/workspace-fixture";

const PAY_STATEMENT = `const { receipt } = await sys.bank.pay(caps, { to: "ada", amount: 5 });`;
const SAVE_RECEIPT_STATEMENTS = `sys.Item.update(caps, "tea", { note: receipt }); return receipt;`;
const paymentFiles = buildShopFiles(PAY_STATEMENT + SAVE_RECEIPT_STATEMENTS);
const approveAll = () => true;

const startBankServer = () =>
  startLoopbackServer((request, requestIndex) =>
    request.reply({ receipt: `R${requestIndex}`, rate: 2 }),
  );
const openLiveSession = (files: Files, bankServer: LoopbackServer, journal?: Journal) =>
  openTestSession(files, { settings: buildLiveSettings(bankServer), journal });
const getIdempotencyKeys = ({ requests }: LoopbackServer) =>
  requests.map((record) => record.headers["idempotency-key"]);

test("RULE-10, RULE-11: preview, apply, replay, fork, export and backtest reach the server once", async () => {
  const bankServer = await startBankServer();
  const session = await openLiveSession(paymentFiles, bankServer);
  const approveSpy = vi.fn(approveAll);
  const { record } = await session.preview(RUN_REQUEST, { approve: approveSpy });
  await session.act(buildSellRequest("jam"));
  expect(await session.apply(record.id)).toMatchObject({ applied: true, value: "R0" });
  expect((await session.replay(record.id)).outcome).toBe("ok");
  expect((await session.fork(record.id, { call: 0, output: { receipt: "F" } })).record.value).toBe(
    "F",
  );
  await session.exportRecord(record.id);
  expect(await session.backtest({ current: true })).toEqual({ total: 2, diverged: [] });

  expect(bankServer.requests).toMatchObject([
    { method: "POST", url: "/pay/ada", body: '{"amount":5}' },
  ]);
  expect(bankServer.requests[0]?.headers).toMatchObject({
    authorization: `Bearer ${SECRET_TOKEN}`,
    "idempotency-key": `${record.id}-0`,
  });
  expect(approveSpy).toHaveBeenCalledExactlyOnceWith({
    op: "bank.pay",
    method: "POST",
    url: `${bankServer.url}/pay/ada`,
    headers: expect.arrayContaining([
      ["Authorization", "Bearer {secret.BANK_TOKEN}"],
      ["Idempotency-Key", `${record.id}-0`],
    ]),
    body: '{"amount":5}',
  });
  expect((await session.history()).records.map((record) => record.applied)).toEqual([true, true]);
});

test("a live write is not sent without approval or its secret, and nothing is journalled", async () => {
  const bankServer = await startBankServer();
  const session = await openLiveSession(paymentFiles, bankServer);
  const optionSets = [{}, { approve: () => false }, { approve: approveAll, secrets: {} }];
  const records = [];
  for (const options of optionSets)
    records.push((await session.preview(RUN_REQUEST, options)).record);
  expect(records.map((record) => record.errors?.[0]?.code)).toEqual([
    "live-write-not-approved",
    "live-write-declined",
    "secret-missing",
  ]);
  expect(records.map((record) => record.calls[0]?.status)).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect([bankServer.requests, (await session.history()).records]).toEqual([[], []]);
  expect((await session.act(RUN_REQUEST)).applied).toBe(true);
});

test("an http op's mock commits only if allowed explicitly or declared by the role", async () => {
  const session = await openTestSession(
    replaceInFile(
      paymentFiles,
      "ringside.yaml",
      "    exports:",
      "    mocks: { bank.pay: { receipt: TRAINING } }\n    exports:",
    ),
  );
  const { record } = await session.preview(RUN_REQUEST);
  for (const result of [
    await session.apply(record.id),
    await session.apply(record),
    await session.act(RUN_REQUEST),
  ]) {
    expect(result).toMatchObject({ outcome: "refused", errors: [{ code: "mock-not-chosen" }] });
  }
  expect(await session.apply(record.id, { mock: ["bank"] })).toMatchObject({
    applied: true,
    value: "MOCK",
  });
  expect(await session.act(RUN_REQUEST, { principal: "ada", live: ["bank"] })).toMatchObject({
    applied: true,
    value: "TRAINING",
  });
});

test("RULE-11: another process applies a record only with the Call results in the journal", async () => {
  const bankServer = await startBankServer();
  const { storage } = createMemoryJournal();
  const { record } = await (
    await openLiveSession(paymentFiles, bankServer, new Journal(storage))
  ).preview(RUN_REQUEST, { approve: approveAll });
  const unrelatedSession = await openLiveSession(paymentFiles, bankServer);
  expect((await unrelatedSession.apply(record)).errors?.[0]?.code).toBe("calls-not-journalled");

  const otherSession = await openLiveSession(paymentFiles, bankServer, new Journal(storage));
  const forgedRecord = JSON.parse(JSON.stringify(record).replaceAll("R0", "R9"));
  expect((await otherSession.apply(forgedRecord)).outcome).toBe("conflict");
  expect((await otherSession.apply({ ...record, input: { n: 7 } })).outcome).toBe("conflict");
  expect((await otherSession.apply(record)).applied).toBe(true);
  expect(bankServer.requests).toHaveLength(1);
});

describe("RULE-9: a live Call is journalled", () => {
  test("as unknown before it is sent, and with its result afterwards", async () => {
    const bankServer = await startLoopbackServer();
    const session = await openLiveSession(paymentFiles, bankServer);
    const pendingAct = session.preview(RUN_REQUEST, { approve: approveAll });
    const request = await bankServer.waitForRequest(0);
    expect((await session.history()).records).toMatchObject([
      { applied: false, unknown: ["bank.pay"] },
    ]);
    request.reply({ receipt: "R" });
    await pendingAct;
    expect((await session.history()).records).toMatchObject([
      { outcome: "ok", calls: 1, unknown: [] },
    ]);
  });

  test.each([
    ["throws", `throw new Error("boom");`, "failed"],
    ["loops", `for (;;);`, "limit"],
    ["hangs in a built-in", `"a".repeat(1e7).indexOf("a".repeat(1e5) + "b");`, "limit"],
  ])("when the Act then %s", async (_, remainingCode, outcome) => {
    const session = await openLiveSession(
      buildShopFiles(PAY_STATEMENT + remainingCode + SAVE_RECEIPT_STATEMENTS),
      await startBankServer(),
    );
    const { id } = await session.act(RUN_REQUEST, { limits: { time: 1 } });
    const storedRecord = (await session.journal.unappliedActs.find(id))?.record;
    expect(storedRecord).toMatchObject({
      outcome,
      edits: [],
      calls: [{ output: { receipt: "R0" }, mode: "live" }],
    });
    expect((await session.replay(id)).outcome).toBe("ok");
  });

  test("when it is not awaited, with a warning; and its failure fails the Act", async () => {
    const bankServer = await startLoopbackServer((request, requestIndex) =>
      request.reply({ receipt: "R" }, requestIndex === 0 ? 200 : 500),
    );
    const session = await openLiveSession(
      buildShopFiles(`void sys.bank.pay(caps, { to: "a", amount: n });\nreturn 1;`),
      bankServer,
    );
    expect(await session.act(RUN_REQUEST)).toMatchObject({
      applied: true,
      calls: [{ output: { receipt: "R" } }],
      warnings: [{ line: 3 }],
    });
    expect(await session.act(RUN_REQUEST)).toMatchObject({
      outcome: "failed",
      calls: [{ error: { status: 500 } }],
    });
  });

  test("as unknown after an abort, and is sent again only with resend, under the same key", async () => {
    const bankServer = await startLoopbackServer(
      (request, requestIndex) => requestIndex > 0 && request.reply({ receipt: "R" }),
    );
    const session = await openLiveSession(
      buildShopFiles(`console.log("before");` + PAY_STATEMENT + SAVE_RECEIPT_STATEMENTS),
      bankServer,
    );
    const controller = new AbortController();
    const pendingAct = session.act(RUN_REQUEST, { signal: controller.signal });
    await bankServer.waitForRequest(0);
    controller.abort();
    expect(await pendingAct).toMatchObject({
      outcome: "stopped",
      edits: [],
      calls: [{ status: "unknown" }],
    });
    expect((await session.replay((await pendingAct).id)).outcome).toBe("ok");

    expect(await session.act(RUN_REQUEST)).toMatchObject({
      outcome: "conflict",
      errors: [{ code: "call-unknown" }],
    });
    expect(bankServer.requests).toHaveLength(1);
    expect((await session.act(RUN_REQUEST, { resend: true })).applied).toBe(true);
    expect(getIdempotencyKeys(bankServer)).toEqual([
      `${(await pendingAct).id}-0`,
      `${(await pendingAct).id}-0`,
    ]);
  });

  test("but not as sent if it was still queued at the abort", async () => {
    const bankServer = await startLoopbackServer();
    const body = `await Promise.all([1, 2, 3].map((amount) => sys.bank.pay(caps, { to: "a", amount }))); return null;`;
    const session = await openLiveSession(
      replaceInFile(
        buildShopFiles(body),
        "ringside.yaml",
        "      pay:\n",
        "      pay:\n        concurrency: 1\n",
      ),
      bankServer,
    );
    const controller = new AbortController();
    const pendingAct = session.act(RUN_REQUEST, { signal: controller.signal });
    await bankServer.waitForRequest(0);
    controller.abort();
    expect((await pendingAct).calls.filter((call) => call.status === "unknown")).toHaveLength(1);
    expect(bankServer.requests).toHaveLength(1);
  });
});

describe("a retry never duplicates a live write", () => {
  test("a success is reused once the Function is fixed, and a later Act sends a new write", async () => {
    const bankServer = await startBankServer();
    const session = await openLiveSession(
      buildShopFiles(`${PAY_STATEMENT} throw new Error("boom");`),
      bankServer,
    );
    const failedRecord = await session.act(RUN_REQUEST);
    await session.setFiles(paymentFiles, { checked: true });
    const secondRecord = await session.act({ ...RUN_REQUEST, input: { n: 0 } });
    expect(secondRecord).toMatchObject({
      applied: true,
      calls: [{ output: { receipt: "R0" }, reused: failedRecord.id }],
    });
    expect(bankServer.requests).toHaveLength(1);
    expect((await session.act(RUN_REQUEST)).value).toBe("R1");
  });

  test("a failure is sent again under the same key", async () => {
    const bankServer = await startLoopbackServer((request, requestIndex) =>
      request.reply({ receipt: "R" }, requestIndex === 0 ? 500 : 200),
    );
    const session = await openLiveSession(paymentFiles, bankServer);
    expect([
      (await session.act(RUN_REQUEST)).outcome,
      (await session.act(RUN_REQUEST)).outcome,
    ]).toEqual(["failed", "ok"]);
    expect(new Set(getIdempotencyKeys(bankServer)).size).toBe(1);
  });

  test("a different input, principal or server is a different write, and so is a repeat within one Act", async () => {
    const [bankServer, otherServer] = [await startBankServer(), await startBankServer()];
    const session = await openLiveSession(
      buildShopFiles(
        `${PAY_STATEMENT} await sys.bank.pay(caps, { to: "ada", amount: 5 }); return receipt;`,
      ),
      bankServer,
    );
    await session.preview(RUN_REQUEST, { approve: approveAll });
    await session.preview({ ...RUN_REQUEST, input: { n: 1 } }, { approve: approveAll });
    await session.preview(RUN_REQUEST, { approve: approveAll, principal: "ada" });
    await session.preview(RUN_REQUEST, { approve: approveAll });
    await session.preview(RUN_REQUEST, { approve: approveAll, ...buildLiveSettings(otherServer) });
    expect([
      new Set(getIdempotencyKeys(bankServer)).size,
      bankServer.requests.length,
      otherServer.requests.length,
    ]).toEqual([6, 6, 2]);
  });

  test("of two previews that share one payment, only one commits", async () => {
    const session = await openLiveSession(
      buildShopFiles(`${PAY_STATEMENT} return receipt;`),
      await startBankServer(),
    );
    const firstPreview = await session.preview(RUN_REQUEST, { approve: approveAll });
    const secondPreview = await session.preview(RUN_REQUEST);
    const results = await Promise.all(
      [firstPreview, secondPreview].map(({ record }) => session.apply(record.id)),
    );
    expect(results.map((record) => record.errors?.[0]?.code ?? record.outcome).sort()).toEqual([
      "call-already-applied",
      "ok",
    ]);
  });

  test("two identical concurrent Acts send one request", async () => {
    const bankServer = await startLoopbackServer();
    const session = await openLiveSession(paymentFiles, bankServer);
    const pendingActs = [session.act(RUN_REQUEST), session.act(RUN_REQUEST)];
    expect((await Promise.race(pendingActs)).outcome).toBe("conflict");
    (await bankServer.waitForRequest(0)).reply({ receipt: "R" });
    expect((await Promise.all(pendingActs)).filter((record) => record.applied)).toHaveLength(1);
    expect(bankServer.requests).toHaveLength(1);
  });

  test("after a concurrent commit, an Act commits if its live Calls are unchanged, and conflicts otherwise", async () => {
    const bankServer = await startLoopbackServer();
    const body = `const { stock } = sys.Item.get(caps, "tea");
      await sys.bank.pay(caps, { to: "a", amount: n * stock });
      sys.Item.update(caps, "tea", { stock: stock + 100 }); return null;`;
    const session = await openLiveSession(buildShopFiles(body), bankServer);
    const records = [];
    for (const requestIndex of [0, 1]) {
      const pendingAct = session.act({ ...RUN_REQUEST, input: { n: requestIndex } });
      const request = await bankServer.waitForRequest(requestIndex);
      await session.act(buildSellRequest("tea"));
      request.reply({ receipt: "R" });
      records.push(await pendingAct);
    }
    expect(records).toMatchObject([
      { applied: true, edits: [{ after: { stock: 109 } }] },
      { outcome: "conflict" },
    ]);
    expect(bankServer.requests).toHaveLength(2);
  });

  test("an imported journal's Calls are never reused", async () => {
    const bankServer = await startBankServer();
    const senderSession = await openLiveSession(paymentFiles, bankServer);
    const { record } = await senderSession.preview(RUN_REQUEST, { approve: approveAll });
    const journal = createMemoryJournal();
    await journal.import(await senderSession.journal.export());
    const receiver = await openLiveSession(paymentFiles, bankServer, journal);
    expect((await receiver.replay(record.id)).outcome).toBe("ok");
    expect((await receiver.apply(record.id)).outcome).toBe("conflict");
    expect((await receiver.act(RUN_REQUEST)).value).toBe("R1");
  });
});

test("RULE-10: Calls that settle out of order do so in the replay and the apply too", async () => {
  const bankServer = await startLoopbackServer(
    (request) => request.url.includes("then") && request.reply({ rate: 1 }),
  );
  const body = `const order: string[] = [];
    await Promise.all(["a", "b"].map(async (of) => {
      await sys.bank.rate(caps, { of }); order.push(of);
      await sys.bank.rate(caps, { of: "then-" + of });
    }));
    sys.Item.update(caps, "tea", { note: order.join() }); return order;`;
  const session = await openLiveSession(buildShopFiles(body), bankServer);
  const pendingAct = session.preview(RUN_REQUEST);
  await bankServer.waitForRequest(1);
  const replyToRequest = (currency: string) =>
    bankServer.requests.find((request) => request.url.endsWith(`=${currency}`))?.reply({ rate: 1 });
  replyToRequest("b");
  await bankServer.waitForRequest(2);
  replyToRequest("a");
  const { record } = await pendingAct;
  expect(record.value).toEqual(["b", "a"]);
  expect((await session.replay(record.id)).outcome).toBe("ok");
  expect(await session.apply(record)).toMatchObject({ applied: true, value: ["b", "a"] });
});

test("RULE-10: a Function takes the same branch on a 429 in the run and the replay", async () => {
  const bankServer = await startLoopbackServer((request) => request.reply({ wait: 3 }, 429));
  const body = `try { ${PAY_STATEMENT} return receipt; } catch (e) { if (e instanceof CallError) return [e.status, e.body]; throw e; }`;
  const session = await openLiveSession(buildShopFiles(body), bankServer);
  const { id, value } = await session.act(RUN_REQUEST);
  expect(value).toEqual([429, { wait: 3 }]);
  expect(await session.replay(id)).toMatchObject({ outcome: "ok", record: { value } });
});

test("RULE-18: a secret that the server echoes is in no record, log or export", async () => {
  const bankServer = await startLoopbackServer(
    ({ reply: replyToRequest, headers: { authorization = "" } }, requestIndex) => {
      const echoedSecrets = [
        authorization,
        encodeURIComponent(SECRET_TOKEN),
        btoa(SECRET_TOKEN),
      ].join(" ");
      replyToRequest(
        { receipt: echoedSecrets, [echoedSecrets]: 1 },
        requestIndex === 0 ? 200 : 500,
      );
    },
  );
  const body = `${PAY_STATEMENT} console.log(receipt);
    try { await sys.bank.pay(caps, { to: "b", amount: 1 }); } catch (e) { console.log(JSON.stringify((e as CallError).body)); }
    ${SAVE_RECEIPT_STATEMENTS}`;
  const session = await openLiveSession(buildShopFiles(body), bankServer);
  const record = await session.act(RUN_REQUEST);
  const serializedOutput = JSON.stringify([
    record,
    await session.exportRecord(record.id),
    await session.journal.storage.scan({ from: "write/", to: "write/~" }),
    await session.journal.export(),
  ]);
  expect(record.value).toContain("Bearer [secret BANK_TOKEN]");
  for (const encodedSecret of ["s3cr3t", btoa(SECRET_TOKEN).slice(0, 12)])
    expect(serializedOutput).not.toContain(encodedSecret);
});

test("tryOp calls one op, mocked or live, and journals a live Call", async () => {
  const bankServer = await startBankServer();
  const session = await openTestSession();
  const input = { to: "a", amount: 1 };
  expect(await session.tryOp("bank.pay", input)).toMatchObject({
    mode: "mock",
    output: { receipt: "MOCK" },
  });
  for (const receipt of ["R0", "R1"]) {
    expect(
      (
        await session.tryOp("bank.pay", input, {
          ...buildLiveSettings(bankServer),
          approve: approveAll,
        })
      ).output,
    ).toEqual({ receipt });
  }
  await expect(session.tryOp("bank.pay", { to: 1 })).rejects.toThrow("to");
  await expect(session.tryOp("Item.delete", { id: "tea" })).rejects.toThrow("Unknown op");
  expect((await session.history()).records).toMatchObject([{ applied: false }, { applied: false }]);
});
