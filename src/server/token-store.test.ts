import { expect, test } from "vitest";
import { createMemoryJournal } from "../host/node";
import storedEntries from "./fixtures/token.v1.json";
import { TokenStore } from "./token-store";

test("RULE-19: a token stored in format 1 is accepted, and an unknown format is reported", async () => {
  const journal = createMemoryJournal();
  const [[key, text]] = storedEntries;
  await journal.storage.write({ put: [[key, text]] });
  expect(await new TokenStore(journal).findPrincipal("ringside_sample")).toBe("reader");

  await journal.storage.write({ put: [[key, text.replace('"format":1', '"format":9')]] });
  await expect(new TokenStore(journal).findPrincipal("ringside_sample")).rejects.toThrow(
    "format 9",
  );
});
