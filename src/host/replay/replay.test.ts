import { describe, expect, test } from "vitest";
import { parseRecord } from "../../journal/records";
import {
  replaceInFile,
  openTestSession,
  RUN_REQUEST,
  buildSellRequest,
  buildShopFiles,
} from "../testing/workspace-fixture";

const FUNCTION_BODY = `const { accepted } = await sys.mail.send(caps, { to: "ada" });
await sys.mail.send(caps, { to: "nobody-minds" });
const low = sys.Item.count(caps, { where: { stock: { lt: 100 } } });
sys.Item.update(caps, "tea", { note: accepted ? "sent" : "bounced" });
return [low, sys.now(), Date.now(), new Date().toString(), Math.random(), crypto.randomUUID()];`;
const mailFiles = buildShopFiles(FUNCTION_BODY);
const editRunFunction = (searchText: string, replacementText: string) =>
  replaceInFile(mailFiles, "functions/run.ts", searchText, replacementText);
const CHECKED_OPTIONS = { checked: true };

describe("RULE-10: replay", () => {
  test("runs an old Act on the code and data of its recorded version", async () => {
    const session = await openTestSession(mailFiles);
    const record = await session.act(RUN_REQUEST);
    await session.setFiles(
      replaceInFile(buildShopFiles(), "data/items.csv", "Tea,10", "Tea,500"),
      CHECKED_OPTIONS,
    );
    await session.act(buildSellRequest("tea"));
    const replayReport = await session.replay(record.id, { trace: true });
    expect(replayReport).toMatchObject({ outcome: "ok", record: { value: record.value } });
    expect(replayReport.files.get("functions/run.ts")).toContain("bounced");
    expect(replayReport.timeline?.find((event) => event.type === "edit")?.place).toMatchObject({
      line: 6,
    });
    expect((await session.getWorkspaceVersion(record.version)).files).toEqual(mailFiles);
  });

  test.each([
    [
      "op",
      `sys.mail.send(caps, { to: "nobody-minds" })`,
      `sys.bank.rate(caps, { of: "x" })`,
      /Call 2.*mail.send.*bank.rate/,
    ],
    ["input", `"ada"`, `"bo"`, /input of Call 1.*ada.*bo/],
    ["written value", `"sent"`, `"gone"`, /Item tea: note.*sent.*gone/],
  ])("names both values of a changed %s", async (_, searchText, replacementText, message) => {
    const session = await openTestSession(mailFiles);
    const { id } = await session.act(RUN_REQUEST);
    await session.setFiles(editRunFunction(searchText, replacementText), CHECKED_OPTIONS);
    expect(await session.replay(id, { current: true })).toMatchObject({
      outcome: "diverged",
      difference: { message: expect.stringMatching(message) },
    });
  });

  test("detects an altered Call result in a plain record, even if the result was unused", async () => {
    const { record } = await (await openTestSession(mailFiles)).preview(RUN_REQUEST);
    const session = await openTestSession(mailFiles);
    const calls = record.calls.with(1, { ...record.calls[1]!, output: { accepted: false } });
    expect((await session.replay(record)).outcome).toBe("ok");
    expect((await session.replay({ ...record, calls })).outcome).toBe("diverged");
  });

  test("still works after a prop and a kind are renamed", async () => {
    const session = await openTestSession();
    const { id } = await session.act(buildSellRequest("tea"));
    const manifest =
      "format: 1\nname: T\nkinds:\n  Good: { was: Item, from: data/items.csv, props: { left: { type: integer, was: stock, column: stock } } }";
    await session.setFiles(
      new Map([
        ["ringside.yaml", manifest],
        ["data/items.csv", buildShopFiles().get("data/items.csv")!],
      ]),
    );
    expect((await session.query("Good.get('tea').left")).value).toBe(9);
    expect((await session.replay(id)).outcome).toBe("ok");
    expect(await session.findLastChange("Good", "tea", "left")).toMatchObject({
      act: { id },
      location: { file: "functions/sell.ts", line: 6 },
    });
  });
});

describe("a portable record", () => {
  async function exportRecordText() {
    const session = await openTestSession(mailFiles);
    await session.act(buildSellRequest("tea"));
    const { record } = await session.preview(RUN_REQUEST);
    return JSON.stringify(await session.exportRecord(record.id));
  }

  test("replays with no workspace, unless any result in it is altered", async () => {
    const [text, emptySession] = [await exportRecordText(), await openTestSession(new Map())];
    expect(await emptySession.replay(parseRecord(text), { trace: true })).toMatchObject({
      outcome: "ok",
      record: { base: 1 },
    });
    for (const index of [0, 1]) {
      const record = JSON.parse(text);
      record.calls[index].output.accepted = false;
      expect((await emptySession.replay(record)).outcome).toBe("diverged");
    }
    expect(
      (await emptySession.replayToStep(parseRecord(text), { step: 3 }))?.locals,
    ).toContainEqual({
      name: "accepted",
      text: "true",
    });
  });

  test("contains only the objects that the Act depended on", async () => {
    const session = await openTestSession();
    const { workspace } = await session.exportRecord(
      (await session.act(buildSellRequest("tea"))).id,
    );
    expect(workspace.objects).toMatchObject({ Item: [{ id: "tea", stock: 10 }] });
    expect(JSON.stringify(workspace)).not.toContain("Jam");
  });

  test("RULE-17: cannot raise the receiver's limits or exceed its ceiling", async () => {
    const record = JSON.parse(await exportRecordText());
    const emptySession = await openTestSession(new Map());
    expect((await emptySession.replay(record, { caps: ["Item.*"] })).record.outcome).toBe("denied");
    record.limits = { steps: 1e15, time: 1e6 };
    expect((await emptySession.replay(record)).record.limits).toEqual({
      steps: 200_000_000,
      time: 10,
    });
  });

  test("RULE-3: is not exported for a principal that may not read all of its data", async () => {
    const session = await openTestSession();
    const { id } = await session.act(buildSellRequest("tea"), { principal: "ada" });
    await expect(session.exportRecord(id, { principal: "ada" })).rejects.toMatchObject({
      outcome: "denied",
    });
    expect(
      JSON.stringify(await session.replay(id, { principal: "ada", trace: true })),
    ).not.toContain("cost");
  });

  test("of an Act that was refused or did not compile replays as such", async () => {
    const session = await openTestSession(buildShopFiles(`const x: number = "text"; return x;`), {
      checked: false,
    });
    for (const actionRequest of [RUN_REQUEST, buildSellRequest("nothing")]) {
      const { record } = await session.preview(actionRequest);
      expect(record.outcome).toBe("invalid");
      expect((await session.exportRecord(record.id)).outcome).toBe("invalid");
    }
  });
});

test("a fork evaluates with a different Call result, and cannot be applied", async () => {
  const session = await openTestSession(mailFiles);
  const { id } = await session.act(RUN_REQUEST);
  const forkResult = await session.fork(id, { call: 0, output: { accepted: false } });
  expect(
    [forkResult.original, forkResult.record].map((record) => record.edits[0]?.after?.note),
  ).toEqual(["sent", "bounced"]);
  expect((await session.replay(forkResult.record.id)).outcome).toBe("ok");
  expect((await session.apply(forkResult.record.id)).errors?.[0]?.code).toBe("not-appliable");
  const failingFork = await session.fork(id, { call: 1, error: { status: 503, message: "busy" } });
  expect(failingFork.record).toMatchObject({ outcome: "failed", edits: [] });
});

test("a backtest lists the Acts that diverge on the current code, regardless of data file changes", async () => {
  const session = await openTestSession();
  const ids = [];
  for (const item of ["tea", "jam", "tea", "tea"])
    ids.push((await session.act(buildSellRequest(item))).id);
  const stricterFiles = replaceInFile(
    buildShopFiles(),
    "functions/sell.ts",
    "stock === 0",
    "stock < 10",
  );
  await session.setFiles(
    replaceInFile(stricterFiles, "data/items.csv", "Jam,5000", "Jam,7"),
    CHECKED_OPTIONS,
  );
  const { total, diverged } = await session.backtest({ current: true });
  expect([total, diverged.map((replayReport) => replayReport.original.id)]).toEqual([
    4,
    ids.slice(2),
  ]);
  expect(await session.backtest()).toEqual({ total: 4, diverged: [] });
  expect((await session.backtest({ current: true, actions: ["run"] })).total).toBe(0);
});
