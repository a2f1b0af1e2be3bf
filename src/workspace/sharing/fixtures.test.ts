import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openTestSession } from "../../host/testing/workspace-fixture";
import { parseLink } from "./link";
import { parseZip } from "./zip";

const readFixture = (path: string) => readFileSync(new URL(path, import.meta.url));

test.each([
  "link/fixtures/shop-with-an-act.link",
  "link/fixtures/one-act.link",
  "zip/fixtures/shop-with-an-act.v1.zip",
  "zip/fixtures/one-act.v1.zip",
])("RULE-19: %s opens, and its Act replays", async (path) => {
  const bytes = new Uint8Array(readFixture(path));
  const {
    files,
    journal,
    opening: initialView,
    leftOut: omissions,
  } = await (path.endsWith(".zip") ? parseZip(bytes) : parseLink(new TextDecoder().decode(bytes)));
  expect(omissions).toBeUndefined();
  const session = await openTestSession(files, { settings: { untrusted: true } });
  if (journal) await session.journal.import(journal);
  expect(await session.replay(initialView.act)).toMatchObject({
    outcome: "ok",
    record: { action: "ship-order", value: { tracking: "GB-1042" } },
  });
});
