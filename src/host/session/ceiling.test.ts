import { expect, test } from "vitest";
import { captureResult } from "../../kernel-sim";
import { Shell } from "../shell";
import {
  openTestSession,
  RUN_REQUEST,
  buildSellRequest,
  buildShopFiles,
} from "../testing/workspace-fixture";

const SEND_MAIL_BODY = `return await sys.mail.send(caps, { to: "ada" });`;
const TEST_FILES = { "tests/sells.yaml": "action: sell\ninput: { itemId: jam }\nexpect: {}\n" };
const EDIT_INPUT = { steps: [{ do: "Item.update", with: { id: "jam", note: "x" } }] };

test("RULE-17: the receiver's ceiling, set at any time, is enforced at every entry point", async () => {
  const session = await openTestSession(buildShopFiles(SEND_MAIL_BODY, TEST_FILES), {
    settings: { untrusted: true },
  });
  const shell = new Shell(session);
  const mailRecord = await session.act(RUN_REQUEST);
  const { id: saleId, snapshot } = await session.act({
    ...buildSellRequest("tea"),
    action: "close-day",
  });
  const portableRecord = await session.exportRecord(saleId);
  const { record: earlierPreview } = await session.preview(buildSellRequest("jam"));

  const previewAction = async (action: string, input: object) =>
    (await session.preview({ action, input })).record;
  const runBacktest = async (useCurrentVersion: boolean) =>
    (await session.backtest({ current: useCurrentVersion, actions: ["close-day"] })).diverged[0]
      ?.record ?? {
      outcome: "ok",
    };
  /** Each entry point, with a capability that it requires. */
  const entryPoints: [string, string, () => Promise<{ outcome: string }>][] = [
    ["preview", "Item.update", () => previewAction("sell", { itemId: "jam" })],
    ["table edit", "Item.update", () => previewAction("objects.edit", EDIT_INPUT)],
    [
      "table",
      "Item.read",
      () => captureResult(() => session.getTablePage({ kind: "Item", derived: [] })),
    ],
    ["query", "Item.read", () => captureResult(() => session.query("Item.get('tea').stock"))],
    ["past query", "Item.read", () => captureResult(() => session.query("size(Item)", { at: 0 }))],
    ["shell", "Item.read", () => shell.runBlock("Item.count()")],
    ["op", "mail.send", () => captureResult(() => session.tryOp("mail.send", { to: "ada" }))],
    ["snapshot", "history.snapshot", () => previewAction("close-day", { itemId: "jam" })],
    ["revert", "history.revert", () => previewAction("history.revert", { act: saleId })],
    ["revert's edits", "Item.update", () => previewAction("history.revert", { act: saleId })],
    [
      "return to a snapshot",
      "Item.update",
      () => previewAction("history.revert", { act: snapshot }),
    ],
    ["test", "Item.update", async () => (await session.runTests())[0].record],
    ["replay", "Item.update", async () => (await session.replay(saleId)).record],
    [
      "replay of a link's Act",
      "Item.update",
      async () => (await session.replay(portableRecord)).record,
    ],
    ["fork", "mail.send", async () => (await session.fork(mailRecord.id, undefined)).record],
    ["backtest", "Item.update", () => runBacktest(false)],
    ["backtest on the current code", "Item.update", () => runBacktest(true)],
    ["apply of an earlier preview", "Item.update", () => session.apply(earlierPreview.id)],
  ];
  const allCapabilities = [
    ...new Set(entryPoints.map(([, requiredCapability]) => requiredCapability)),
  ];
  for (const [name, requiredCapability, callEntryPoint] of entryPoints) {
    session.configure({
      caps: allCapabilities.filter((capability) => capability !== requiredCapability),
    });
    const restrictedOutcome = (await callEntryPoint()).outcome;
    session.configure({ caps: allCapabilities });
    expect
      .soft([restrictedOutcome, (await callEntryPoint()).outcome], name)
      .toEqual(["denied", "ok"]);
  }
});
