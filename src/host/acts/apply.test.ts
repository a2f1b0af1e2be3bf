import { describe, expect, test, vi } from "vitest";
import { Journal, createMemoryJournal } from "../../journal";
import type { RequestOptions } from "../session/options";
import { buildLiveSettings, startLoopbackServer } from "../testing/loopback";
import {
  replaceInFile,
  openTestSession,
  RUN_REQUEST,
  buildSellRequest,
  getStock,
  buildShopFiles,
} from "../testing/workspace-fixture";

const buildSetStockRequest = (id: string, stock: number) => ({
  action: "objects.edit",
  input: { steps: [{ do: "Item.update", with: { id, stock } }] },
});

describe("a preview", () => {
  test("changes nothing until it is applied", async () => {
    const session = await openTestSession();
    const { record } = await session.preview(buildSellRequest("tea"));
    expect(record).toMatchObject({ outcome: "ok", applied: false, value: 9, base: 0 });
    expect(await getStock(session, "tea")).toBe(10);
    expect(await session.apply(record.id)).toEqual({ ...record, applied: true });
    expect([await getStock(session, "tea"), session.position]).toEqual([9, 1]);
  });

  test("RULE-11: is a conflict that names the object, if an edited object has changed", async () => {
    const session = await openTestSession();
    const { record } = await session.preview(buildSellRequest("tea"));
    await session.act(buildSetStockRequest("tea", 5));
    const result = await session.apply(record.id);
    expect(result).toMatchObject({ outcome: "conflict", applied: false, edits: [] });
    expect(result.errors?.[0]).toMatchObject({
      message: expect.stringContaining("Item tea"),
      fix: expect.stringContaining("new preview"),
    });
    expect(await getStock(session, "tea")).toBe(5);
  });

  test("RULE-11: commits after a change to an unrelated object or unrelated code", async () => {
    const session = await openTestSession();
    const { record } = await session.preview(buildSellRequest("tea"));
    await session.act(buildSellRequest("jam"));
    const { version } = await session.setFiles(buildShopFiles("return 1;"), { checked: true });
    expect(await session.apply(record.id)).toMatchObject({
      applied: true,
      base: 1,
      version,
      edits: record.edits,
    });
  });

  test("RULE-11: is a conflict if changed code produces different edits", async () => {
    const session = await openTestSession();
    const { record } = await session.preview(buildSellRequest("tea"));
    await session.setFiles(
      replaceInFile(buildShopFiles(), "functions/sell.ts", "stock: stock - 1", "stock: stock - 2"),
      { checked: true },
    );
    expect((await session.apply(record.id)).outcome).toBe("conflict");
  });

  test("RULE-11: returns the first commit when applied twice, even concurrently", async () => {
    const session = await openTestSession();
    const { record } = await session.preview(buildSellRequest("tea"));
    const results = await Promise.all([
      session.apply(record.id),
      session.apply(record),
      session.apply(record.id),
    ]);
    results.push(await session.apply(record), await session.apply(record.id));
    for (const result of results)
      expect(result).toMatchObject({ id: record.id, applied: true, base: 0 });
    expect(await getStock(session, "tea")).toBe(9);
  });

  test("cannot be applied if it was refused or evaluated at an earlier position", async () => {
    const session = await openTestSession();
    await session.act(buildSetStockRequest("tea", 0));
    const refusedPreview = await session.preview(buildSellRequest("tea"));
    const pastPreview = await session.preview(buildSellRequest("jam"), { at: 0 });
    expect([refusedPreview.record.outcome, pastPreview.record.outcome]).toEqual(["refused", "ok"]);
    for (const source of [refusedPreview.record.id, pastPreview.record.id, pastPreview.record]) {
      expect((await session.apply(source)).errors?.[0]?.code).toBe("not-appliable");
    }
  });
});

describe("an external record", () => {
  const mailFiles = buildShopFiles(
    `await sys.mail.send(caps, { to: "a" }); sys.Item.update(caps, "tea", { note: "x" }); return null;`,
  );

  test("RULE-11: commits in another session, but not with an edit or a result altered", async () => {
    const { record } = await (await openTestSession(mailFiles)).preview(RUN_REQUEST);
    const session = await openTestSession(mailFiles);
    const [edit, call] = [record.edits[0]!, record.calls[0]!];
    const alteredRecords = [
      { ...record, edits: [{ ...edit, after: { ...edit.after!, stock: 999 } }] },
      { ...record, edits: [] },
      { ...record, calls: [{ ...call, output: { accepted: false } }] },
      { ...record, calls: [{ ...call, mode: "live" }] },
      { ...record, edits: [], redacted: { edits: 1 } },
    ];
    for (const alteredRecord of alteredRecords)
      expect((await session.apply(alteredRecord)).outcome).toBe("conflict");
    expect(session.position).toBe(0);
    expect((await session.apply(record)).applied).toBe(true);
    expect((await session.apply(alteredRecords[0]!)).outcome).toBe("conflict");
  });

  test("RULE-11: is evaluated with the caller's authority and ceiling, regardless of its principal", async () => {
    const session = await openTestSession(mailFiles);
    const { record } = await session.preview(RUN_REQUEST);
    expect((await session.apply(record, { principal: "ada" })).outcome).toBe("denied");
    expect((await session.apply(record, { caps: ["Item.*"] })).outcome).toBe("denied");
    expect((await session.apply(record.id, { caps: ["mail.*"] })).outcome).toBe("denied");
    await expect(session.apply(record.id, { principal: "ada" })).rejects.toThrow("Unknown record");
    expect(session.position).toBe(0);
  });

  test("applies although it was redacted for its principal", async () => {
    const { record } = await (
      await openTestSession()
    ).preview(buildSellRequest("tea"), { principal: "ada" });
    expect(JSON.stringify(record)).not.toContain("cost");
    const session = await openTestSession();
    const appliedRecord = await session.apply(record, { principal: "ada" });
    expect(appliedRecord).toMatchObject({ applied: true, edits: record.edits });
    expect((await session.record(record.id)).edits[0]?.after).toMatchObject({
      stock: 9,
      cost: 1.5,
    });
  });
});

describe("concurrent Acts", () => {
  test("are serialized, each on the result of the previous one", async () => {
    const session = await openTestSession();
    const records = await Promise.all(
      Array.from({ length: 30 }, () => session.act(buildSellRequest("tea"))),
    );
    expect(
      records
        .flatMap((record) => (record.applied ? [Number(record.value)] : []))
        .sort((a, b) => a - b),
    ).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
    expect(records.filter((record) => record.outcome === "refused")).toHaveLength(20);
    expect(await session.backtest()).toEqual({ total: 10, diverged: [] });
  });

  test("from two hosts on one journal lose no update", async () => {
    const { storage } = createMemoryJournal();
    const sessions = await Promise.all(
      [1, 2].map(() => openTestSession(buildShopFiles(), { journal: new Journal(storage) })),
    );
    const runClient = async (clientIndex: number) => {
      for (let requestIndex = 0; requestIndex < 20; requestIndex++)
        expect((await sessions[clientIndex % 2]!.act(buildSellRequest("jam"))).applied).toBe(true);
    };
    await Promise.all([0, 1, 2, 3, 4, 5].map(runClient));
    for (const session of sessions) expect(await getStock(session, "jam")).toBe(5000 - 120);
  });

  test.each(["the same host", "another host"])(
    "do not starve a slow Act while %s writes continuously",
    { tags: ["soak"] },
    async (writerHost) => {
      const slowFiles = buildShopFiles(`let spin = 0; while (spin < 6e6) spin++;
      sys.Item.update(caps, "jam", { note: String(sys.Item.get(caps, "jam").stock) }); return null;`);
      const { storage } = createMemoryJournal();
      const session = await openTestSession(slowFiles, { journal: new Journal(storage) });
      const writerSession =
        writerHost === "another host"
          ? await openTestSession(slowFiles, { journal: new Journal(storage) })
          : session;
      let isDone = false;
      const writerLoop = (async () => {
        for (let stock = 1; !isDone; stock++)
          await writerSession.act(buildSetStockRequest("jam", stock));
      })();
      await expect.poll(() => writerSession.position).toBeGreaterThan(0);
      const record = await session.act(RUN_REQUEST).finally(() => (isDone = true));
      await writerLoop;
      expect(record).toMatchObject({
        applied: true,
        edits: [{ after: { note: String(record.base) } }],
      });
    },
  );

  test("wait for another host's priority lease only until it expires or they are aborted", async () => {
    const session = await openTestSession();
    const otherJournal = new Journal(session.journal.storage);
    await otherJournal.priorityLease.acquire(Date.now(), 600);
    const stoppedRecord = await session.act(buildSellRequest("tea"), {
      signal: AbortSignal.timeout(300),
    });
    expect([stoppedRecord.outcome, session.position]).toEqual(["stopped", 0]);
    await otherJournal.priorityLease.acquire(Date.now(), 0.1);
    expect((await session.act(buildSellRequest("tea"))).applied).toBe(true);
  });

  test("with one idempotency key commit once, and the key is rejected for a different request", async () => {
    const session = await openTestSession();
    const options = { idempotencyKey: "k" };
    const [firstRecord, secondRecord] = await Promise.all([
      session.act(buildSellRequest("tea"), options),
      session.act(buildSellRequest("tea"), options),
    ]);
    expect(secondRecord).toEqual(firstRecord);
    expect((await session.act(buildSellRequest("jam"), options)).errors?.[0]?.code).toBe(
      "idempotency-key-reused",
    );
    expect(
      (await session.act(buildSellRequest("tea"), { ...options, principal: "ada" })).id,
    ).not.toBe(firstRecord.id);
    expect(await getStock(session, "tea")).toBe(8);
  });
});

describe("an Act that starts in the commit queue", () => {
  const branchingFiles = buildShopFiles(`
    if (n === 1) await sys.bank.pay(caps, { to: "ada", amount: 5 });
    if (n === 2) for (;;);
    sys.Item.update(caps, "tea", { stock: sys.Item.get(caps, "tea").stock + 1 });
    return null;`);

  async function openWarmSession(options: RequestOptions, settings = {}) {
    const session = await openTestSession(branchingFiles, { settings });
    const runAct = (inputValue: number, overrides: RequestOptions = {}) =>
      session.act(
        { ...RUN_REQUEST, input: { n: inputValue } },
        { ...options, ...overrides, idempotencyKey: crypto.randomUUID() },
      );
    await runAct(0);
    return { session, runAct };
  }

  test("RULE-3: commits without a preview, returns a redacted record, and replays", async () => {
    const { session, runAct } = await openWarmSession({ principal: "ada" });
    const lookupSpy = vi.spyOn(session.journal, "findConflicts");
    const record = await runAct(0);
    // A preview is preceded by a lookup of its own.
    expect(lookupSpy).toHaveBeenCalledOnce();
    expect(record).toEqual(await session.record(record.id, { principal: "ada" }));
    expect([record.applied, record.limits]).toEqual([true, undefined]);
    expect(JSON.stringify(record)).not.toContain("cost");
    expect((await session.backtest()).diverged).toEqual([]);
    expect((await runAct(0, { caps: ["Item.read"] })).outcome).toBe("denied");
  });

  test("RULE-11: still rejects a mock that is not allowed, and sends a live write once", async () => {
    expect((await (await openWarmSession({})).runAct(1)).errors?.[0]?.code).toBe("mock-not-chosen");
    const bankServer = await startLoopbackServer((request) => request.reply({ receipt: "R" }));
    const paymentRecord = await (
      await openWarmSession({}, buildLiveSettings(bankServer))
    ).runAct(1);
    expect(paymentRecord).toMatchObject({ applied: true, calls: [{ mode: "live" }] });
    expect(bankServer.requests).toHaveLength(1);
  });

  test("is not retried when the journal's commit acknowledgement is lost", async () => {
    const { session, runAct } = await openWarmSession({});
    const { storage } = session.journal;
    const originalWrite = storage.write.bind(storage);
    vi.spyOn(storage, "write").mockImplementationOnce(async (batch) => {
      await originalWrite(batch);
      throw new Error("The connection was reset.");
    });
    const positionBefore = session.position;
    expect((await runAct(0)).errors?.[0]?.code).toBe("journal-unavailable");
    expect(await session.refreshPosition()).toBe(positionBefore + 1);
  });

  test("RULE-15: does not block other Acts when it loops forever", async () => {
    const { session, runAct } = await openWarmSession({
      principal: "ada",
      limits: { time: 1e6, steps: 1e15 },
    });
    const controller = new AbortController();
    const infiniteAct = runAct(2, { signal: controller.signal });
    expect((await session.act(buildSellRequest("jam"), { principal: "bo" })).applied).toBe(true);
    controller.abort();
    expect((await infiniteAct).outcome).toBe("stopped");
  });
});

describe("revert", () => {
  const buildRevertRequest = (actId: string, overrides = {}) => ({
    action: "history.revert",
    input: { act: actId, ...overrides },
  });

  test("undoes one Act with the journal's edits, never the caller's", async () => {
    const session = await openTestSession();
    const { id, edits } = await session.act(buildSellRequest("tea"));
    await session.act(buildSellRequest("jam"));
    const forgedEdits = [{ ...edits[0], before: { ...edits[0]!.before, stock: 999 } }];
    const { record } = await session.preview(
      buildRevertRequest(id.slice(0, 8), { edits: forgedEdits }),
    );
    expect(record.edits).toMatchObject([{ id: "tea", after: { stock: 10 } }]);
    const externalRecord = { ...record, input: { act: id, edits: forgedEdits } };
    expect((await session.apply(externalRecord)).edits).toEqual(record.edits);
    expect((await session.act(buildRevertRequest(id))).outcome).toBe("conflict");
  });

  test("returns to a snapshot, within the ceiling", async () => {
    const session = await openTestSession();
    await session.act(buildSellRequest("tea"));
    const { snapshot } = await session.act({ ...buildSellRequest("tea"), action: "close-day" });
    await session.act(buildSellRequest("jam"));
    expect((await session.query("Item.get('tea').stock", { at: snapshot })).value).toBe(9);
    expect((await session.act(buildRevertRequest(snapshot!), { caps: ["Item.*"] })).outcome).toBe(
      "denied",
    );
    expect((await session.act(buildRevertRequest(snapshot!))).applied).toBe(true);
    expect([await getStock(session, "tea"), await getStock(session, "jam")]).toEqual([9, 5000]);
  });
});

test(
  "a preview with more edits than the preview cache holds can be applied",
  { tags: ["soak"] },
  async () => {
    const files = buildShopFiles(`for (let i = 0; i < n; i++)
    sys.Item.create(caps, { name: "x", stock: 1, cost: 1, owner: "ada" });`);
    const limits = { edits: 300_000, writeBytes: 1e9, time: 60 };
    const session = await openTestSession(files, { settings: { limits } });
    const { record } = await session.preview({ action: "run", input: { n: 200_001 } });
    expect([record.errors, record.edits.length]).toEqual([undefined, 200_001]);
    expect((await session.apply(record.id)).applied).toBe(true);
  },
);
