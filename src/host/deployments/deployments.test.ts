import { describe, expect, test, vi } from "vitest";
import { Journal, createMemoryJournal } from "../../journal";
import { computeSha256 } from "../../kernel-sim";
import type { Session } from "../session/session";
import { buildLiveSettings, startLoopbackServer } from "../testing/loopback";
import {
  RUN_REQUEST,
  buildShopFiles,
  openTestSession,
  replaceInFile,
} from "../testing/workspace-fixture";

const ITEMS = "id,name,size\n1,old,1\n2,two,2\n";
const ITEM_KIND = "Item: { from: data/items.csv, props: { name: string, size: integer } }";

function buildFiles({ kinds = ITEM_KIND, items = ITEMS, topLevel = "" } = {}) {
  return new Map([
    ["ringside.yaml", `format: 1\nkinds: { ${kinds} }\n${topLevel}`],
    ["data/items.csv", items],
  ]);
}

async function applyEdit(session: Session, capability: string, values: object) {
  const input = { steps: [{ do: capability, with: { ...values } }] };
  const record = await session.act({ action: "objects.edit", input });
  expect(record.errors).toBeUndefined();
  return record;
}

/** Opens a workspace in which Acts have renamed Item 1 and created Item 3. */
async function openEditedWorkspace(files = buildFiles()) {
  const session = await openTestSession(files);
  await applyEdit(session, "Item.update", { id: "1", name: "new" });
  const createRecord = await applyEdit(session, "Item.create", { id: "3", name: "made", size: 3 });
  return { session, createRecord };
}

const queryValue = async (session: Session, text: string, at?: number) =>
  (await session.query(text, { at })).value;

describe("RULE-21: a changed data file", () => {
  test("has its own edit-set, and lists the cells that keep an Act's value", async () => {
    const { session } = await openEditedWorkspace();
    await session.setFiles(buildFiles({ items: "id,name,size\n4,four,4\n1,file,9\n" }));
    const expectedEdits = [
      { id: "4", before: null, after: { name: "four" } },
      { id: "1", before: { name: "new", size: 1 }, after: { name: "new", size: 9 } },
      { id: "2", before: { name: "two" }, after: null },
    ];
    const warnings = [
      { code: "overridden-by-act", file: "data/items.csv", line: 3, field: "name" },
    ];
    expect(await session.previewDeployment()).toMatchObject({
      edits: expectedEdits,
      errors: [],
      warnings,
    });
    expect(await session.check()).toEqual([]);

    await applyEdit(session, "Item.update", { id: "4", size: 5 });
    expect(await session.listDeployments({ limit: 1 })).toMatchObject([
      { number: 2, position: 2, cause: "act", editCounts: { created: 1, updated: 1, deleted: 1 } },
    ]);
    expect(await session.getDeploymentEdits(2)).toMatchObject(expectedEdits);
    expect(await session.previewDeployment()).toMatchObject({ edits: [], warnings });
    await applyEdit(session, "Item.update", { id: "1", name: "file" });
    expect((await session.previewDeployment()).warnings).toEqual([]);
  });

  test("with the id of an object that an Act created is an error that names both", async () => {
    const { session, createRecord } = await openEditedWorkspace();
    await session.setFiles(buildFiles({ items: `${ITEMS}3,pulled,3\n` }));
    const [problem] = await session.check();
    expect(problem).toMatchObject({ code: "id-taken-by-act", file: "data/items.csv", line: 4 });
    for (const text of ['"pulled"', '"made"', createRecord.id])
      expect(problem?.message).toContain(text);
    await session.setFiles(buildFiles({ items: `${ITEMS}3,made,3\n` }));
    expect([await session.check(), await queryValue(session, "size(Item)")]).toEqual([[], 3]);
  });

  test("cannot revive an object that an Act deleted, under any name of its kind", async () => {
    const { session } = await openEditedWorkspace();
    await applyEdit(session, "Item.delete", { id: "3" });
    const kinds = ITEM_KIND.replace("Item: {", "Part: { was: Item,");
    await session.setFiles(buildFiles({ kinds, items: `${ITEMS}3,made,3\n` }));
    expect(await session.check()).toMatchObject([{ code: "id-deleted-by-act", line: 4 }]);
  });

  test("that was made from the text that an export overwrote loses no Act's result", async () => {
    const { session } = await openEditedWorkspace();
    const exportedItems = "id,name,size\n1,new,1\n2,two,2\n3,made,3\n";
    await session.journal.markExported([computeSha256(exportedItems)]);
    await session.setFiles(buildFiles({ items: exportedItems }));
    await session.commitDeployment("export");
    await session.setFiles(buildFiles({ items: ITEMS.replace("two", "edited") }));
    expect(await queryValue(session, "Item.map(i, i.name)")).toEqual(["new", "edited", "made"]);
    await session.setFiles(buildFiles({ items: exportedItems.replace("new", "edited") }));
    expect(await queryValue(session, "Item.map(i, i.name)")).toEqual(["edited", "two", "made"]);
  });

  test("is not deployed by an Act that fails", async () => {
    const { session } = await openEditedWorkspace();
    await session.setFiles(buildFiles({ items: `${ITEMS}4,four,4\n` }));
    const input = { steps: [{ do: "Item.delete", with: { id: "9" } }] };
    expect((await session.act({ action: "objects.edit", input })).applied).toBe(false);
    expect(await session.listDeployments()).toHaveLength(1);
  });
});

describe("a changed kind", () => {
  test("carries values through was, dropped, default and optional", async () => {
    const { session } = await openEditedWorkspace();
    const props =
      "title: { type: string, was: name, column: name }, stock: { type: integer, default: 5 }, note: string?";
    const kinds = `Part: { from: data/items.csv, was: Item, dropped: [size], props: { ${props} } }`;
    await session.setFiles(buildFiles({ kinds }));
    expect(await queryValue(session, "Part")).toEqual([
      { id: "1", title: "new", stock: 5, note: null },
      { id: "2", title: "two", stock: 5, note: null },
      { id: "3", title: "made", stock: 5, note: null },
    ]);
    expect(await queryValue(session, "Part.map(p, p.title)", 0)).toEqual(["old", "two"]);
  });

  test.each([
    ["a prop is removed", ["size: integer", ""], "dropped: [size]"],
    ["a kind is removed", ["Item:", "Part:"], "was: Item"],
    [
      "a new prop is required",
      ["size: integer", "size: integer, more: { type: integer, column: size }"],
      "default",
    ],
    ["a type is narrower", ["size: integer", "size: { type: integer, max: 2 }"], "Widen"],
  ])(
    "RULE-19: when %s, the error names the object and the fix",
    async (_, [oldText, newText], fix) => {
      const { session } = await openEditedWorkspace();
      await session.setFiles(buildFiles({ kinds: ITEM_KIND.replace(oldText!, newText!) }));
      expect(await session.check()).toMatchObject([
        { message: expect.stringMatching(/Item [13]/), fix: expect.stringContaining(fix) },
      ]);
    },
  );

  async function deployProps(session: Session, props: string, otherKeys = "") {
    await session.setFiles(buildFiles({ kinds: `Item: { ${otherKeys} props: { ${props} } }` }));
    expect((await session.deploy({ apply: true })).errors).toEqual([]);
  }

  test("RULE-20: that reuses a name keeps the past of each prop apart", async () => {
    const session = await openTestSession(buildFiles());
    await deployProps(session, "a: string");
    await applyEdit(session, "Item.create", { id: "1", a: "first" });
    const { id } = await applyEdit(session, "Item.update", { id: "1", a: "second" });
    await deployProps(session, "b: { type: string, was: a }");
    await deployProps(session, "b: string, a: string?");
    expect(await queryValue(session, "Item", 2)).toEqual([{ id: "1", b: "second", a: null }]);
    await session.act({ action: "history.revert", input: { act: id } });
    expect(await queryValue(session, "Item")).toEqual([{ id: "1", b: "first", a: null }]);
  });

  test("RULE-20: that reuses a name keeps the past of each kind apart", async () => {
    const { session } = await openEditedWorkspace();
    await applyEdit(session, "Item.delete", { id: "3" });
    await session.setFiles(
      buildFiles({ kinds: ITEM_KIND.replace("Item: {", "Part: { was: Item,") }),
    );
    await session.deploy({ apply: true });
    const kinds = `${ITEM_KIND.replace("Item", "Part")}, ${ITEM_KIND.replace("items", "new")}`;
    await session.setFiles(buildFiles({ kinds }).set("data/new.csv", "id,name,size\n3,three,3\n"));
    expect(await queryValue(session, "[size(Part), size(Item)]")).toEqual([2, 1]);
    expect(await queryValue(session, "[size(Part), size(Item)]", 2)).toEqual([3, 0]);
  });

  test("RULE-3: that reuses a name does not expose the earlier prop in a record", async () => {
    const topLevel =
      "roles: { r: { exports: [Item.read], grants: [{ allow: Item.read, props: [a] }] } }\nprincipals: { ada: { role: r } }";
    const session = await openTestSession(
      buildFiles({ kinds: "Item: { props: { a: string } }", topLevel }),
    );
    const { id } = await applyEdit(session, "Item.create", { id: "1", a: "secret" });
    await deployProps(session, "b: { type: string, was: a }");
    await session.setFiles(
      buildFiles({ kinds: "Item: { props: { b: string, a: string? } }", topLevel }),
    );
    await session.deploy({ apply: true });
    expect(await session.getObjectHistory("Item", "1", { principal: "ada" })).toMatchObject([
      { act: { id } },
    ]);
    expect(
      JSON.stringify(await session.getObjectHistory("Item", "1", { principal: "ada" })),
    ).not.toContain("secret");
  });

  test("RULE-22: that takes a dropped prop's name can be rolled back", async () => {
    const session = await openTestSession(buildFiles());
    await deployProps(session, "a: string?, b: string?");
    await applyEdit(session, "Item.create", { id: "1", a: "A", b: "B" });
    await deployProps(session, "b: string?", "dropped: [a],");
    await deployProps(session, "a: { type: string, optional: true, was: b }");
    expect(await queryValue(session, "Item")).toEqual([{ id: "1", a: "B" }]);
    await deployProps(session, "b: string?", "dropped: [a],");
    expect(await queryValue(session, "Item")).toEqual([{ id: "1", b: "B" }]);
    await deployProps(session, "a: string?, b: string?");
    expect(await queryValue(session, "Item")).toEqual([{ id: "1", a: "A", b: "B" }]);
  });

  test("needs no dropped for a prop that only has its default", async () => {
    const session = await openTestSession(buildFiles());
    await deployProps(session, "a: string?");
    await applyEdit(session, "Item.create", { id: "1" });
    await deployProps(session, "a: string?, b: { type: integer, default: 1 }");
    await deployProps(session, "a: string?, c: string?");
  });

  test("with a new optional prop changes no preview and no Act", async () => {
    const { session } = await openEditedWorkspace();
    const input = { steps: [{ do: "Item.create", with: { id: "4", name: "four", size: 4 } }] };
    const { record } = await session.preview({ action: "objects.edit", input });
    await session.setFiles(
      buildFiles({ kinds: ITEM_KIND.replace("integer", "integer, note: string?") }),
    );
    expect((await session.deploy({ apply: true })).backtest).toEqual({ total: 2, diverged: [] });
    expect((await session.apply(record.id)).applied).toBe(true);
  });

  test("RULE-3: does not expose past objects through the default of a prop that a grant tests", async () => {
    const { session } = await openEditedWorkspace();
    const kinds = ITEM_KIND.replace(
      "integer",
      "integer, secret: { type: boolean, default: false }",
    );
    const setCondition = (where: string) => {
      const role = `{ exports: [Item.read], grants: [{ allow: Item.read, where: "${where}" }] }`;
      const topLevel = `roles: { reader: ${role} }\nprincipals: { ada: { role: reader } }`;
      return session.setFiles(buildFiles({ kinds, topLevel }));
    };
    const readPast = () => session.query("Item.map(i, i.id)", { at: 1, principal: "ada" });
    await setCondition("!self.secret");
    await expect(readPast()).rejects.toMatchObject({ outcome: "denied" });
    await setCondition("self.size > 1");
    expect((await readPast()).value).toEqual(["2"]);
  });

  test("retains no hidden value for an id that is used again", async () => {
    const { session } = await openEditedWorkspace();
    await session.setFiles(
      buildFiles({
        kinds: "Item: { from: data/items.csv, dropped: [size], props: { name: string } }",
      }),
    );
    await applyEdit(session, "Item.delete", { id: "3" });
    await applyEdit(session, "Item.create", { id: "3", name: "other" });
    await session.setFiles(buildFiles({ kinds: ITEM_KIND.replace("integer", "integer?") }));
    expect(await queryValue(session, "Item.map(i, i.size)")).toEqual([1, 2, null]);
  });
});

describe("RULE-22: a rollback", () => {
  const NOTE_KIND = "Note: { props: { itemId: { ref: Item } } }";

  test("hides a new kind, and a later deployment restores its objects", async () => {
    const { session } = await openEditedWorkspace();
    await session.setFiles(buildFiles({ kinds: `${ITEM_KIND}, ${NOTE_KIND}` }));
    await session.deploy({ apply: true });
    await applyEdit(session, "Note.create", { id: "n", itemId: "1" });
    expect(await session.deploy({ apply: true, rollback: true })).toMatchObject({
      applied: true,
      errors: [],
    });
    await session.deploy({ apply: true });
    expect(await queryValue(session, "Note")).toEqual([{ id: "n", itemId: "1" }]);
  });

  test("keeps a new row that an Act's object refers to, which a new file may not remove", async () => {
    const kinds = `${ITEM_KIND}, ${NOTE_KIND}`;
    const { session } = await openEditedWorkspace(buildFiles({ kinds }));
    await session.setFiles(buildFiles({ kinds, items: `${ITEMS}4,four,4\n5,five,5\n` }));
    await applyEdit(session, "Note.create", { id: "n", itemId: "4" });
    const { errors } = await session.previewDeployment({
      files: buildFiles({ kinds, items: `${ITEMS}5,five,5\n` }),
    });
    expect(errors).toMatchObject([{ code: "dangling-ref", object: { kind: "Note", id: "n" } }]);
    expect(await session.deploy({ apply: true, rollback: true })).toMatchObject({
      applied: true,
      edits: [{ id: "5", after: null }],
      warnings: [{ code: "dangling-ref" }],
    });
  });

  test("undoes a rename, and an Act from before it can still be reverted", async () => {
    const { session } = await openEditedWorkspace();
    const kinds =
      "Part: { was: Item, from: data/items.csv, props: { name: string, mass: { type: integer, was: size, column: size } } }";
    await session.setFiles(buildFiles({ kinds }));
    const { id } = await applyEdit(session, "Part.update", { id: "2", mass: 7 });
    await session.deploy({ apply: true, rollback: true });
    await session.setFiles(buildFiles());
    expect(await queryValue(session, "Item.get('2').size")).toBe(7);
    await session.act({ action: "history.revert", input: { act: id } });
    expect(await queryValue(session, "Item.get('2').size")).toBe(2);
  });

  test("is invalid if the objects no longer fit the earlier version", async () => {
    const { session } = await openEditedWorkspace();
    await session.setFiles(buildFiles({ kinds: ITEM_KIND.replace("integer", "number") }));
    await applyEdit(session, "Item.update", { id: "3", size: 0.5 });
    expect(await session.deploy({ apply: true, rollback: true })).toMatchObject({
      outcome: "invalid",
      applied: false,
      errors: [{ code: "unfit-object" }],
    });
  });
});

test("a pinned journal accepts no Act from other files, and no live write is sent for one", async () => {
  const bankServer = await startLoopbackServer((request) => request.reply({ receipt: "R" }));
  const session = await openTestSession(buildShopFiles(), {
    settings: buildLiveSettings(bankServer),
  });
  await session.deploy({ apply: true });
  await session.setFiles(buildShopFiles('return sys.bank.pay(caps, { to: "a", amount: 1 });'), {
    checked: true,
  });
  expect(await session.act(RUN_REQUEST)).toMatchObject({
    outcome: "conflict",
    errors: [{ code: "journal-pinned" }],
  });
  expect(bankServer.requests).toEqual([]);
});

test("a deployment that another one overtakes during its review is a conflict", async () => {
  const { storage } = createMemoryJournal();
  const [session, otherSession] = await Promise.all(
    [ITEMS, `${ITEMS}4,four,4\n`].map((items) =>
      openTestSession(buildFiles({ items }), { journal: new Journal(storage) }),
    ),
  );
  const { versions } = session!.journal;
  const saveVersion = versions.save.bind(versions);
  vi.spyOn(versions, "save").mockImplementationOnce(async (version) => {
    await otherSession!.deploy({ apply: true });
    await saveVersion(version);
  });
  expect(await session!.deploy({ apply: true })).toMatchObject({
    outcome: "conflict",
    applied: false,
  });
  expect(await session!.listDeployments()).toHaveLength(1);
});

test("RULE-3: deployments are denied to a principal that may not read all objects", async () => {
  const session = await openTestSession();
  const options = { principal: "ada" };
  for (const sendRequest of [
    () => session.previewDeployment(options),
    () => session.listDeployments({}, options),
    () => session.getDeploymentEdits(1, options),
    () => session.deploy(options),
    () => session.deploy({ caps: ["Item.update"] }),
    () => session.readObjects(options)[Symbol.asyncIterator]().next(),
  ])
    await expect(sendRequest()).rejects.toMatchObject({ outcome: "denied" });
});

test("RULE-3: a conflict quotes no object to a principal that may not read it", async () => {
  const session = await openTestSession();
  await applyEdit(session, "Item.create", {
    id: "x",
    name: "Hidden",
    stock: 1,
    cost: 1,
    owner: "bo",
  });
  await session.setFiles(replaceInFile(buildShopFiles(), "data/items.csv", "tea,", "x,"), {
    checked: true,
  });
  const options = { principal: "ada" };
  const errors = [{ code: "depends-on-hidden-data" }];
  await expect(session.query("Item", options)).rejects.toMatchObject({ problems: errors });
  expect(await session.act(RUN_REQUEST, options)).toMatchObject({ outcome: "invalid", errors });
});

test("RULE-23: opening a journal reads no more after 60 bulk Acts than after 6", async () => {
  const rows = Array.from({ length: 300 }, (_, index) => `${index},${"x".repeat(100)},0,1,ada`);
  const files = buildShopFiles(
    "for (const { id } of sys.Item.list(caps)) sys.Item.update(caps, id, { stock: n }); return null;",
    { "data/items.csv": `id,name,stock,cost,owner\n${rows.join("\n")}` },
  );
  const { storage } = createMemoryJournal();
  const openSession = () =>
    openTestSession(files, { journal: new Journal(storage, { acts: 1000, bytes: 1000 }) });
  async function measureReadBytes(firstValue: number, lastValue: number) {
    const writerSession = await openSession();
    for (let n = firstValue; n <= lastValue; n++)
      await writerSession.act({ ...RUN_REQUEST, input: { n } });
    await writerSession.close();
    const spies = [vi.spyOn(storage, "get"), vi.spyOn(storage, "scan")];
    expect(await queryValue(await openSession(), "Item.get('7').stock")).toBe(lastValue);
    const byteCount = JSON.stringify(spies.map((spy) => spy.mock.settledResults)).length;
    for (const spy of spies) spy.mockRestore();
    return byteCount;
  }
  const earlyBytes = await measureReadBytes(1, 6);
  expect(await measureReadBytes(7, 60)).toBeLessThan(earlyBytes * 1.1);
});
