import { expect, test } from "vitest";
import { Journal, createMemoryJournal } from "../../journal";
import { ManualClock } from "../testing/manual-clock";
import { buildSellRequest, getStock, openTestSession } from "../testing/workspace-fixture";

/** Opens a session before each of whose first `lostRaceCount` appends another host commits. */
async function openContendedSession(lostRaceCount: number) {
  const { storage } = createMemoryJournal();
  const clock = new ManualClock();
  const [session, otherSession] = await Promise.all(
    [0, 1].map(() => openTestSession(undefined, { journal: new Journal(storage), clock })),
  );
  const { journal } = session!;
  const append = journal.append.bind(journal);
  journal.append = async (...parameters) => {
    if (lostRaceCount-- > 0) await otherSession!.act(buildSellRequest("jam"));
    return append(...parameters);
  };
  return { session: session!, clock };
}

test("an Act that loses races is evaluated again, and makes the other host wait", async () => {
  const { session, clock } = await openContendedSession(3);
  const startTimeMs = clock.now();
  expect(await session.act(buildSellRequest("jam"))).toMatchObject({ applied: true, base: 3 });
  expect(await getStock(session, "jam")).toBe(4996);
  // The third Act of the other host commits only after the lease has expired.
  expect(clock.now() - startTimeMs).toBeGreaterThan(2000);
});

test("a preview that loses a race for its object is a conflict", async () => {
  const { session } = await openContendedSession(1);
  const { record } = await session.preview(buildSellRequest("jam"));
  expect((await session.apply(record.id)).errors).toMatchObject([
    { code: "changed-since-preview" },
  ]);
});

test("a commit ends as too-busy after 100 attempts", async () => {
  const { session } = await openContendedSession(Infinity);
  expect((await session.act(buildSellRequest("tea"))).errors).toMatchObject([{ code: "too-busy" }]);
  expect(await getStock(session, "tea")).toBe(10);
});
