import { expect, test } from "vitest";
import {
  buildSellRequest,
  buildShopFiles,
  openTestSession,
} from "../../../host/testing/workspace-fixture";
import { previewReplacement } from "./preview-replacement";

const ITEMS_PATH = "data/items.csv";
const [TEA, JAM] = ["tea,Tea,10,1.5,ada", "jam,Jam,5000,2.25,bo"];
const buildChanges = (...rows: string[]): Map<string, string> =>
  new Map([[ITEMS_PATH, ["id,name,stock,cost,owner", ...rows].join("\n")]]);

/** Opens a session that has sold one tea, and then has `pendingRows` in its data file. */
async function openSessionWithPendingRows(...pendingRows: string[]) {
  const session = await openTestSession();
  await session.act(buildSellRequest("tea"));
  await session.setFiles(new Map([...session.workspace.files, ...buildChanges(...pendingRows)]));
  return session;
}

test("before the first deployment, the diff is relative to the current data file", async () => {
  const preview = await previewReplacement(await openTestSession(), buildChanges(TEA));
  expect(preview).toMatchObject({ edits: [{ id: "jam", after: null }], pendingEditCount: 0 });
});

test("the diff omits the pending edits that stay, and reverses those that do not", async () => {
  const renamedTea = TEA.replace("Tea", "Chai");
  const session = await openSessionWithPendingRows(renamedTea, "oat,Oat,1,1,bo");
  expect(await previewReplacement(session, buildChanges(renamedTea, JAM))).toMatchObject({
    edits: [
      { id: "oat", before: { name: "Oat" }, after: null },
      { id: "jam", before: null, after: { name: "Jam" } },
    ],
    pendingEditCount: 3,
  });
});

test("an unreadable replacement has errors and no diff, even with pending edits", async () => {
  const session = await openSessionWithPendingRows(TEA);
  expect(await previewReplacement(session, buildChanges("tea,Tea,many,1.5,ada"))).toMatchObject({
    edits: [],
    errors: [{ file: ITEMS_PATH, line: 2 }],
  });
});

test("a replacement can repair an unreadable data file", async () => {
  const session = await openSessionWithPendingRows("tea,Tea,many,1.5,ada");
  expect(await previewReplacement(session, buildChanges(TEA))).toMatchObject({
    edits: [{ id: "jam", after: null }],
    errors: [],
    existingErrors: [],
  });
});

test("an error that another file already has is reported separately", async () => {
  const files = new Map(buildShopFiles(undefined, { "data/bins.csv": "id,size\na,large" }));
  const binKind = "kinds:\n  Bin: { from: data/bins.csv, props: { size: integer } }";
  files.set("ringside.yaml", files.get("ringside.yaml")!.replace("kinds:", binKind));
  expect(await previewReplacement(await openTestSession(files), buildChanges(TEA))).toMatchObject({
    errors: [],
    existingErrors: [{ file: "data/bins.csv" }],
  });
});
