import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BUILT_IN_ACTIONS, squashEdits, Store, type Access } from "..";
import { RUN_ACTION_YAML, createTestWorkspace } from "../testing/test-workspace";

const createTicketWorkspace = () =>
  createTestWorkspace(
    `
kinds:
  Team:
    props: { name: string }
    derived:
      load: { type: integer, expr: "size(self.tickets.filter(t, t.status == 'open'))" }
  Ticket:
    props:
      status: { enum: [open, closed], default: open }
      note: string?
      teamId: { ref: Team, as: team, inverse: tickets, default: red }
      watchers: { list: { ref: Team }, default: [] }
  Seat:
    key: [row, number]
    props: { row: string, number: integer, price: { type: decimal, scale: 2, default: 0 } }
${RUN_ACTION_YAML}`,
    {
      Team: ["red", "blue"].map((id) => ({ id, name: id })),
      Ticket: ["1", "2", "3"].map((id) => ({
        id,
        status: "open",
        note: "n",
        teamId: "red",
        watchers: [],
      })),
    },
  );

describe("staging", () => {
  test("RULE-5, RULE-6: an Act reads its own writes, and the store is unchanged", async () => {
    const { preview, runQuery } = createTicketWorkspace();
    const record = await preview((sys) => {
      const initialLoad = sys.get("Team", "red", { include: ["load"] }).load;
      sys.update("Ticket", "1", { status: "closed" });
      sys.create("Ticket", { id: "4" });
      sys.create("Ticket", { id: "5" });
      const { load, tickets } = sys.get("Team", "red", { include: ["load", "tickets"] });
      return [
        initialLoad,
        sys.count("Ticket", { where: { status: "open" } }),
        load,
        tickets.map((ticket) => ticket.id),
      ];
    });
    expect(record.value).toEqual([3, 4, 4, ["1", "2", "3", "4", "5"]]);
    expect(runQuery("[size(Ticket), Team.get('red').load]")).toEqual([3, 3]);
  });

  test("RULE-5: an Act that is refused after an edit has no edits", async () => {
    const record = await createTicketWorkspace().preview((sys) => {
      sys.delete("Ticket", "1");
      sys.refuse("Already shipped");
    });
    expect(record).toMatchObject({
      outcome: "refused",
      edits: [],
      errors: [{ message: "Already shipped" }],
    });
  });

  test("undefined keeps a prop, null clears it, and null for a required prop is refused with its name", async () => {
    const { preview } = createTicketWorkspace();
    const previewUpdate = (patch) => preview((sys) => sys.update("Ticket", "1", patch));
    expect((await previewUpdate({ note: undefined })).edits).toEqual([]);
    expect((await previewUpdate({ note: null })).edits[0].after.note).toBeNull();
    expect(await previewUpdate({ status: null })).toMatchObject({
      outcome: "refused",
      errors: [{ field: "status" }],
    });
  });

  test("an update with a spread object changes only the props that differ, and never the id", async () => {
    const { preview } = createTicketWorkspace();
    const previewSpreadUpdate = (overrides) =>
      preview((sys) =>
        sys.update("Ticket", "1", {
          ...sys.get("Ticket", "1", { include: ["team"] }),
          ...overrides,
        }),
      );
    const [{ before, after }] = (await previewSpreadUpdate({ status: "closed" })).edits;
    expect(after).toEqual({ ...before, status: "closed" });
    const idChangeRecord = await previewSpreadUpdate({ id: "2" });
    expect(idChangeRecord.outcome).toBe("refused");
    expect(idChangeRecord.errors[0].message).toContain('"2"');
  });

  test("RULE-7: an edit-set has one entry per object, in order of first write", async () => {
    const { edits } = await createTicketWorkspace().preview((sys) => {
      sys.create("Ticket", { id: "A" });
      sys.create("Ticket", { id: "B" });
      sys.update("Ticket", "2", { note: "x" });
      sys.delete("Ticket", "3");
      sys.update("Ticket", "1", { note: "other" });
      sys.update("Ticket", "A", { note: "a" });
      sys.delete("Ticket", "B");
      sys.update("Ticket", "2", { note: "y" });
      sys.create("Ticket", { id: "3", note: "again" });
      sys.update("Ticket", "1", { note: "n" });
    });
    expect(edits.map(({ id, before, after }) => [id, before?.note, after?.note])).toEqual([
      ["A", undefined, "a"],
      ["2", "n", "y"],
      ["3", "n", "again"],
    ]);
  });

  test("RULE-8: refs are checked when the Act ends, in lists too", async () => {
    const { preview, apply } = createTicketWorkspace();
    const forwardRefRecord = await preview((sys) => {
      sys.update("Ticket", "1", { teamId: "new" });
      sys.create("Team", { id: "new", name: "New" });
    });
    expect(forwardRefRecord.outcome).toBe("ok");
    const danglingRefRecord = await preview((sys) =>
      sys.update("Ticket", "1", { watchers: ["nobody"] }),
    );
    expect(danglingRefRecord).toMatchObject({
      outcome: "refused",
      errors: [{ code: "dangling-ref" }],
    });
    await apply((sys) => sys.update("Ticket", "1", { watchers: ["blue"] }));
    const deleteRecord = await preview((sys) => sys.delete("Team", "blue"));
    expect(deleteRecord.errors[0].message).toBe(
      "Team blue cannot be deleted, as Ticket 1 still refers to it.",
    );
  });

  test("key props determine the id, and cannot change", async () => {
    const { apply, preview } = createTicketWorkspace();
    expect((await apply((sys) => sys.create("Seat", { row: "A", number: 7 }))).value).toBe("A/7");
    const getErrorCode = async (body) => (await preview(body)).errors[0].code;
    expect(await getErrorCode((sys) => sys.update("Seat", "A/7", { number: 8 }))).toBe(
      "id-is-fixed",
    );
    expect(await getErrorCode((sys) => sys.create("Seat", { row: "A", number: 7 }))).toBe(
      "duplicate-id",
    );
  });

  test("a decimal is rounded to remove floating-point error, and refused if it exceeds its scale", async () => {
    const { preview } = createTicketWorkspace();
    const previewWithPrice = (price) =>
      preview((sys) => sys.create("Seat", { row: "A", number: 1, price }));
    expect((await previewWithPrice(0.1 + 0.2)).edits[0].after.price).toBe(0.3);
    expect((await previewWithPrice(1.005)).outcome).toBe("refused");
  });

  test("RULE-13: new ids derive from the seed, and never collide", async () => {
    const { preview, apply } = createTicketWorkspace();
    const createTicket = (sys) => sys.create("Ticket", {});
    const firstId = (await preview(createTicket)).value;
    expect((await preview(createTicket, { seed: "other" })).value).not.toBe(firstId);
    expect((await apply(createTicket)).value).toBe(firstId);
    expect((await apply(createTicket)).edits[0]).toMatchObject({
      before: null,
      id: expect.not.stringContaining(firstId),
    });
  });

  test.each(["__proto__", "constructor", "toString"])("%s is an ordinary id", async (id) => {
    const { apply, runQuery } = createTicketWorkspace();
    await apply((sys) => sys.create("Team", { id, name: id }));
    expect(runQuery(`Team.get('${id}').name`)).toBe(id);
    const unknownPropRecord = await apply((sys) =>
      sys.update("Team", id, JSON.parse(`{"${id}": {"polluted": 1}}`)),
    );
    expect(unknownPropRecord.outcome).toBe("refused");
    expect({}.polluted).toBeUndefined();
  });

  test.each([
    ["edits", 2],
    ["writeBytes", 200],
  ])("RULE-15: the %s limit ends an Act", async (name, value) => {
    const createTickets = (sys) => [1, 2, 3].forEach(() => sys.create("Ticket", {}));
    const record = await createTicketWorkspace().preview(createTickets, {
      limits: { [name]: value },
    });
    expect(record).toMatchObject({ outcome: "limit", edits: [], errors: [{ field: name }] });
  });

  test("RULE-15: strings are measured in bytes, not characters", async () => {
    const previewLongNote = (character) =>
      createTicketWorkspace().preview(
        (sys) => sys.create("Ticket", { note: character.repeat(400) }),
        {
          limits: { writeBytes: 1000 },
        },
      );
    const records = await Promise.all(["a", "é", "語", "😀"].map(previewLongNote));
    expect(records.map(({ outcome }) => outcome)).toEqual(["ok", "ok", "limit", "limit"]);
  });

  test("RULE-15: the output limit applies to a recipe's return value", async () => {
    const recipe = `steps: []\nreturn: ${"x".repeat(100)}`;
    const { preview } = createTestWorkspace(
      "actions: { say: { recipe: say } }",
      {},
      {},
      { say: recipe },
    );
    expect((await preview("say", { limits: { output: 102 } })).outcome).toBe("ok");
    expect((await preview("say", { limits: { output: 101 } })).errors[0].field).toBe("output");
  });

  test("RULE-15: a truncated log keeps its first and last lines, and reports what was omitted", async () => {
    const { logs } = await createTicketWorkspace().preview((sys) => {
      for (let lineIndex = 0; lineIndex < 100_000; lineIndex++) sys.log("log", `line ${lineIndex}`);
      sys.log("log", "x".repeat(10_000_000));
      sys.log("log", "last");
    });
    expect([logs[0].text, logs.at(-1).text]).toEqual(["line 0", "last"]);
    expect(logs.filter(({ text }) => text.includes("omitted"))).toHaveLength(1);
    expect(logs.reduce((totalLength, { text }) => totalLength + text.length, 0)).toBeLessThan(
      1024 * 1024,
    );
  });
});

const idArbitrary = fc.constantFrom("1", "2", "3", "4", "5");
const writesArbitrary = fc.array(
  fc.record({
    id: idArbitrary,
    remove: fc.boolean(),
    note: fc.constantFrom("n", "x", null),
    teamId: fc.constantFrom("red", "blue"),
  }),
  { maxLength: 8 },
);

function applyWrites(sys: Access, writes) {
  for (const { id, remove: shouldRemove, ...props } of writes) {
    if (sys.find("Ticket", id) === null) sys.create("Ticket", { id, ...props });
    else if (shouldRemove) sys.delete("Ticket", id);
    else sys.update("Ticket", id, props);
  }
  return sys.list("Ticket");
}

describe("properties of arbitrary Acts", () => {
  test("RULE-7: the edit-set equals the timeline's squashed edits, and applying it gives the state that the Act read", () =>
    fc.assert(
      fc.asyncProperty(fc.array(writesArbitrary, { maxLength: 4 }), async (writesByAct) => {
        const { evaluateAction, store, runQuery } = createTicketWorkspace();
        const snapshots = [runQuery("Ticket")];
        for (const writes of writesByAct) {
          const { record, timeline } = await evaluateAction((sys) => applyWrites(sys, writes), {
            trace: true,
          });
          expect(squashEdits(timeline.flatMap((event) => event.edit ?? []))).toEqual(record.edits);
          store.commit(record.edits);
          snapshots.push(record.value);
        }
        expect(snapshots.map((_, position) => runQuery("Ticket", { at: position }))).toEqual(
          snapshots,
        );
        store.rewind(0);
        expect(runQuery("Ticket")).toEqual(snapshots[0]);
      }),
    ));

  test("a revert restores the previous objects", () =>
    fc.assert(
      fc.asyncProperty(writesArbitrary, async (writes) => {
        const { apply, runQuery } = createTicketWorkspace();
        const originalRows = runQuery("Ticket.sortBy(t, t.id)");
        const { edits } = await apply((sys) => applyWrites(sys, writes));
        await apply(BUILT_IN_ACTIONS.revert, { input: { act: "act", edits } });
        expect(runQuery("Ticket.sortBy(t, t.id)")).toEqual(originalRows);
      }),
    ));

  test("a store with only an Act's dependencies produces the same value", () =>
    fc.assert(
      fc.asyncProperty(writesArbitrary, idArbitrary, async (earlierWrites, id) => {
        const { apply, evaluateAction, preview, definitions, runQuery } = createTicketWorkspace();
        await apply((sys) => applyWrites(sys, earlierWrites));
        runQuery("Team.map(t, t.load)");
        const readObjects = (sys) => [
          sys.find("Ticket", id),
          sys.get("Team", "blue", { include: ["load"] }),
        ];
        const { record, dependencies } = await evaluateAction(readObjects, { dependencies: true });
        expect(dependencies.get("Team")).toEqual([{ id: "blue", name: "blue" }]);
        expect(
          (await preview(readObjects, { store: new Store(definitions, dependencies) })).value,
        ).toEqual(record.value);
      }),
    ));
});

test("a revert conflicts only with later changes to the same props", async () => {
  const { apply, preview } = createTicketWorkspace();
  const { edits } = await apply((sys) => sys.update("Ticket", "1", { note: "first" }));
  const previewRevert = () => preview(BUILT_IN_ACTIONS.revert, { input: { act: "act", edits } });
  await apply((sys) => sys.update("Ticket", "1", { status: "closed" }));
  expect((await previewRevert()).edits[0].after).toMatchObject({ note: "n", status: "closed" });
  await apply((sys) => sys.update("Ticket", "1", { note: "later" }));
  expect(await previewRevert()).toMatchObject({
    outcome: "conflict",
    errors: [{ message: "A later Act changed note of Ticket 1." }],
  });
});

test("list supports comparisons, or, orderBy, offset and limit", async () => {
  const { apply } = createTicketWorkspace();
  const { value } = await apply((sys) => {
    for (const seatNumber of [1, 2, 3, 4, 5])
      sys.create("Seat", {
        row: seatNumber % 2 ? "A" : "B",
        number: seatNumber,
        price: seatNumber / 10,
      });
    const listSeatNumbers = (options) => sys.list("Seat", options).map((seat) => seat.number);
    return [
      listSeatNumbers({ where: { price: 0.1 + 0.2 } }),
      listSeatNumbers({ where: { number: { gt: 1, lte: 4, ne: 3 } } }),
      listSeatNumbers({ where: { or: [{ row: "B" }, { number: { in: [5] } }] } }),
      listSeatNumbers({ orderBy: { row: "desc", number: "desc" }, offset: 1, limit: 3 }),
    ];
  });
  expect(value).toEqual([[3], [2, 4], [2, 4, 5], [2, 5, 3]]);
});
