import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Journal, createMemoryJournal } from "../../journal";
import {
  replaceInFile,
  openTestSession,
  RUN_REQUEST,
  buildSellRequest,
  SELL_SOURCE,
  getStock,
  buildShopFiles,
} from "../testing/workspace-fixture";

const CHECKED_OPTIONS = { checked: true };

describe("RULE-2: the type gate", () => {
  test("denies a shell block that is requested by name, and so was not type-checked", async () => {
    const session = await openTestSession();
    const request = { action: "shell.block", input: { source: "export default () => 1" } };
    const expectedDenial = {
      outcome: "denied",
      applied: false,
      errors: [{ code: "not-exported" }],
    };
    expect((await session.preview(request)).record).toMatchObject(expectedDenial);
    expect(await session.act(request)).toMatchObject(expectedDenial);
  });

  test("blocks only the Actions that use a file with errors, and checks the same code only once", async () => {
    vi.stubEnv("XDG_CACHE_HOME", mkdtempSync(join(tmpdir(), "ringside-cache-")));
    onTestFinished(() => void vi.unstubAllEnvs());
    const files = buildShopFiles(`const wrong: number = "text"; return wrong;`);
    const session = await openTestSession(files, { checked: false });
    expect((await session.preview(RUN_REQUEST)).record).toMatchObject({
      outcome: "invalid",
      errors: [{ file: "functions/run.ts", line: 3 }],
    });
    expect((await session.act(buildSellRequest("tea"))).applied).toBe(true);
    expect((await session.check()).map((problem) => problem.file)).toEqual(["functions/run.ts"]);

    const secondSession = await openTestSession(
      replaceInFile(files, "data/items.csv", "Tea", "Chai"),
      { checked: false },
    );
    const checkSpy = vi.spyOn(secondSession.checker, "checkFunctions");
    expect([
      (await secondSession.preview(RUN_REQUEST)).record.outcome,
      (await secondSession.act(buildSellRequest("tea"))).outcome,
    ]).toEqual(["invalid", "ok"]);
    expect(checkSpy).not.toHaveBeenCalled();
  });

  test("type-checks code marked as checked once it is edited", async () => {
    const session = await openTestSession();
    await session.setFiles(
      replaceInFile(
        buildShopFiles(),
        "ringside.yaml",
        "caps: [Item.read, Item.update]",
        "caps: [Item.read]",
      ),
    );
    expect((await session.act(buildSellRequest("tea"))).errors?.[0]).toMatchObject({
      capability: "Item.update",
    });
  });
});

describe("files", () => {
  test("that are set are used by the next request, and emit an event", async () => {
    const session = await openTestSession();
    const events: string[] = [];
    session.subscribe((event) => events.push(event.type));
    void session.setFiles(buildShopFiles("return 7;"), CHECKED_OPTIONS);
    expect((await session.act(RUN_REQUEST)).value).toBe(7);
    expect(events).toEqual(["workspace", "position", "history"]);
  });

  test("of data take effect immediately, and props that Acts changed keep their values", async () => {
    const session = await openTestSession();
    await session.act(buildSellRequest("tea"));
    await session.setFiles(replaceInFile(buildShopFiles(), "data/items.csv", "Tea,10", "Chai,70"));
    expect((await session.getTablePage({ kind: "Item", limit: 1 })).rows).toMatchObject([
      { name: "Chai", stock: 9, label: "CHAI" },
    ]);
  });

  test("that orphan an applied edit or do not parse block all Acts until they are fixed", async () => {
    const session = await openTestSession();
    await session.act(buildSellRequest("tea"));
    for (const [path, searchText, code] of [
      ["data/items.csv", "tea,Tea,10,1.5,ada\n", "stranded-edit"],
      ["ringside.yaml", "format: 1", "unknown-format"],
    ] as const) {
      await session.setFiles(
        replaceInFile(buildShopFiles(), path, searchText, ""),
        CHECKED_OPTIONS,
      );
      expect(await session.act(buildSellRequest("jam"))).toMatchObject({
        outcome: "invalid",
        errors: [{ code }],
      });
      expect(await session.check()).toMatchObject([{ code }]);
    }
    await session.setFiles(buildShopFiles());
    expect(await getStock(session, "tea")).toBe(9);
  });
});

describe("RULE-17: an untrusted workspace", () => {
  const infiniteLoopFiles = buildShopFiles("return null;", {
    "functions/label.ts": SELL_SOURCE.replace(
      /const sell[^]*/,
      "export default (): string => { for (;;); };",
    ),
  });

  test("runs no Function for a table, a query or a check without runFunctions", async () => {
    const session = await openTestSession(infiniteLoopFiles, { settings: { untrusted: true } });
    const page = await session.getTablePage({ kind: "Item" });
    expect([page.rows[0]?.name, page.failures.get("label")?.code]).toEqual([
      "Tea",
      "functions-not-allowed",
    ]);
    await expect(session.query("Item.get('tea').label")).rejects.toMatchObject({
      outcome: "denied",
    });
    expect(await session.check()).toEqual([]);
    expect((await session.preview(buildSellRequest("tea"))).record.outcome).toBe("ok");
    await expect(
      session.query("Item.get('tea').label", { runFunctions: true, limits: { steps: 1000 } }),
    ).rejects.toMatchObject({ outcome: "limit" });
  });

  test("has its limits ignored, and no native engine", async () => {
    const files = replaceInFile(
      buildShopFiles(),
      "ringside.yaml",
      "name: Shop",
      "name: Shop\nlimits: { time: 999 }",
    );
    const session = await openTestSession(files);
    expect(session.getLimits().time).toBe(999);
    expect((await session.act(buildSellRequest("tea"), { engine: "native" })).applied).toBe(true);
    session.configure({ untrusted: true });
    expect(session.getLimits().time).toBe(10);
    expect(
      (await session.act(buildSellRequest("tea"), { engine: "native" })).errors?.[0]?.code,
    ).toBe("native-engine-refused");
  });
});

describe("history", () => {
  test("is paginated, newest first, and objects can be read at any position", async () => {
    const session = await openTestSession();
    const ids = [];
    for (const item of ["tea", "jam", "tea", "tea", "jam"])
      ids.push((await session.act(buildSellRequest(item))).id);
    const firstPage = await session.history({ limit: 3 });
    const secondPage = await session.history({ limit: 3, after: firstPage.next });
    expect([...firstPage.records, ...secondPage.records].map((summary) => summary.id)).toEqual(
      ids.toReversed(),
    );
    expect(secondPage.next).toBeUndefined();
    expect(
      (await session.getObjectHistory("Item", "tea")).map(({ edit }) => edit.after?.stock),
    ).toEqual([7, 8, 9]);
    expect(await session.findLastChange("Item", "tea", "name")).toBeNull();
    const getStockAt = async (positionSpecifier: string | number) =>
      (await session.getTablePage({ kind: "Item" }, { at: positionSpecifier })).rows[0]?.stock;
    expect([await getStockAt(0), await getStockAt(ids[2]!), await getStockAt(5)]).toEqual([
      10, 8, 7,
    ]);
    await expect(getStockAt(6)).rejects.toThrow("Position 6 is out of range");
  });

  test("RULE-3: shows a principal nothing that it may not read", async () => {
    const session = await openTestSession();
    const otherRecord = await session.act(buildSellRequest("jam"), { principal: "bo" });
    await session.act(buildSellRequest("tea"));
    const ownRecord = await session.act(buildSellRequest("tea"), { principal: "ada" });
    const adaOptions = { principal: "ada" };
    const visibleResults = [
      ownRecord,
      await session.history({}, adaOptions),
      await session.record(ownRecord.id, adaOptions),
      await session.getObjectHistory("Item", "tea", adaOptions),
      await session.getObjectHistory("Item", "jam", adaOptions),
      await session.findLastChange("Item", "tea", "cost", adaOptions),
      await session.backtest(adaOptions),
    ];
    expect(JSON.stringify(visibleResults)).not.toMatch(new RegExp(`jam|cost|${otherRecord.id}`));
    expect(await session.getObjectHistory("Item", "tea", adaOptions)).toHaveLength(2);
    expect((await session.history({}, adaOptions)).records.map(({ id }) => id)).toEqual([
      ownRecord.id,
    ]);
    for (const sendForbiddenRequest of [
      () => session.record(otherRecord.id, adaOptions),
      () => session.replay(otherRecord, adaOptions),
      () => session.generateTest(ownRecord.id, adaOptions),
      () => session.generateTest(ownRecord.id, { caps: ["Item.update"] }),
    ]) {
      await expect(sendForbiddenRequest()).rejects.toMatchObject({
        outcome: expect.stringMatching(/denied|invalid/),
      });
    }
  });

  test("of a long journal loads from its checkpoint, and earlier positions stay readable", async () => {
    const { storage } = createMemoryJournal();
    const writerSession = await openTestSession(buildShopFiles(), {
      journal: new Journal(storage),
    });
    for (let roundIndex = 0; roundIndex < 21; roundIndex++)
      await Promise.all(
        Array.from({ length: 50 }, () => writerSession.act(buildSellRequest("jam"))),
      );
    await writerSession.close();
    const readerSession = await openTestSession(buildShopFiles(), {
      journal: new Journal(storage),
    });
    const readSpy = vi.spyOn(readerSession.journal, "readRecordTexts");
    expect(await getStock(readerSession, "jam")).toBe(3950);
    expect(
      Math.min(...readSpy.mock.calls.map(([afterPosition]) => afterPosition)),
    ).toBeGreaterThanOrEqual(1000);
    expect((await readerSession.query("Item.get('jam').stock", { at: 3 })).value).toBe(4997);
    expect(await getStock(readerSession, "jam")).toBe(3950);
  });
});

test("an input that is not JSON, or is cyclic, is invalid", async () => {
  const session = await openTestSession();
  const cyclicObject: Record<string, unknown> = {};
  cyclicObject.self = cyclicObject;
  for (const nonJsonValue of [new Date(), 5n, () => 1, cyclicObject]) {
    expect(
      (await session.act({ ...RUN_REQUEST, input: { n: nonJsonValue as never } })).outcome,
    ).toBe("invalid");
  }
});
