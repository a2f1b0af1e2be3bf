import { expect } from "vitest";
import { createMemoryJournal, openSession } from "../../node";
import type { Session } from "../../session/session";
import type { Model, Objects } from "./model";
import { renderFiles, toProps, type Source } from "./source";
import type { System } from "./system";

async function expectObjects(session: Session, source: Source, objects: Objects, at?: number) {
  const expectedRows = Array.from(objects, ([id, values]) => ({
    id,
    ...toProps(source, { note: null, ...values }),
  }));
  const { value } = await session.query("Item", { at });
  expect(
    value,
    at === undefined ? "RULE-21: the current objects" : `RULE-20: position ${at}`,
  ).toEqual(expectedRows);
}

/** Runs after every command. */
export async function checkState(model: Model, { developer, server, bank }: System) {
  const { source, activeSource, history } = model;
  const objects = model.getObjects(source);
  if (objects) await expectObjects(developer, source, objects);
  else await expect(developer.query("Item")).rejects.toMatchObject({ outcome: "invalid" });
  await expectObjects(server, activeSource, model.getObjects(activeSource)!);
  expect(server.workspace.files, "RULE-22").toEqual(renderFiles(activeSource));
  expect(server.position, "RULE-5, RULE-19").toBe(model.acts.length);
  for (const position of new Set([history.length - 1, history.length >> 1]))
    await expectObjects(developer, source, history[position]!, position);
  const payments = bank.requests.map(({ body }) => body);
  expect(payments, "RULE-9, RULE-11: no write is sent twice").toEqual([...new Set(payments)]);
}

/** Runs at the end: on the journal, and on a copy of it as in a zip. */
export async function checkHistory(model: Model, { server }: System) {
  const { activeSource, history, acts } = model;
  const journal = createMemoryJournal();
  await journal.import(JSON.parse(JSON.stringify(await server.journal.export())));
  const copy = await openSession({ files: renderFiles(activeSource), checked: true, journal });
  try {
    for (const session of [server, copy]) {
      await expectObjects(session, activeSource, model.getObjects(activeSource)!);
      for (const [position, objects] of history.entries())
        await expectObjects(session, activeSource, objects, position);
      expect(await session.backtest(), "RULE-10").toEqual({ total: acts.length, diverged: [] });
      const { records } = await session.history({ limit: 1000 });
      const appliedIds = records.filter(({ applied }) => applied).map(({ id }) => id);
      expect(appliedIds.reverse(), "RULE-19").toEqual(acts.map(({ id }) => id));
      for (const { id } of records.filter(({ outcome }) => outcome === "ok").slice(0, 5))
        expect((await session.replay(id)).difference, "RULE-10").toBeUndefined();
    }
  } finally {
    await copy.close();
  }
}
