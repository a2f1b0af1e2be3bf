import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  BUILT_IN_ACTIONS,
  checkObjects,
  evaluateConfig,
  readTable,
  redactActRecord,
  redactTimeline,
  type Access,
} from "..";
import { callAndWait, TEST_TIME, createTestWorkspace } from "../testing/test-workspace";

const createBill = (id, author, overrides = {}) => ({
  id,
  vendorId: "acme",
  number: id,
  author,
  status: "draft",
  amount: 10,
  ...overrides,
});

const createBillingWorkspace = (functionBodies = {}) =>
  createTestWorkspace(
    `
kinds:
  Vendor:
    props: { name: string, iban: string }
    derived:
      owed: { type: number, expr: "self.bills.map(b, b.amount).sum()" }
      prefix: { type: string, expr: "self.iban + '!'" }
  Bill:
    props:
      vendorId: { ref: Vendor, as: vendor, inverse: bills }
      number: string
      author: string
      status: { enum: [draft, submitted, approved] }
      amount: number
    derived:
      large: { type: boolean, expr: "self.amount > 100" }
    unique: [[vendorId, number]]
    validate:
      - { require: self.amount > 0, else: "='Bill ' + self.number + ' has no amount'" }
  Note:
    props: { billId: { ref: Bill, as: bill } }
drivers:
  mail:
    ops:
      send: { input: { to: string }, output: string, mock: sent }
      count: { output: integer, mock: =size(Bill) }
functions:
  run: { input: { script: string }, output: json?, caps: ["*"] }
  narrow: { caps: [Bill.update] }
  pure: { output: json?, caps: [Bill.read], pure: true }
  has-many: { caps: [Bill.read], pure: true }
actions:
  run: { function: run }
  narrow: { function: narrow }
  pure: { function: pure }
  checked:
    function: narrow
    validate:
      - { require: size(Bill) == 0, else: First }
      - { function: has-many }
      - { require: "true", else: Never }
      - { require: size(Vendor) == 0, else: Last }
  saved: { function: narrow, versioned: true }
roles:
  clerk:
    exports: [run, checked, saved, "*.read"]
    grants:
      - "*.read"
      - Vendor.delete
      - { allow: Bill.read, where: self.author == principal.name }
      - { allow: Vendor.read, props: [name, owed] }
      - { allow: Bill.create, where: self.author == principal.name }
      - { allow: Bill.update, props: [amount, author, number], where: self.author == principal.name }
      - { allow: mail.send, where: "input.to.endsWith('.example')" }
    mocks: { mail.send: training }
  approver:
    exports: [run]
    grants:
      - allow: Bill.update
        props: [status, amount]
        where: "before.status == 'submitted' && after.status == 'approved' && !before.large"
        else: Only a small bill that was submitted
principals:
  ann: { role: clerk }
  pat: { role: approver }`,
    {
      Vendor: [{ id: "acme", name: "Acme", iban: "SECRET" }],
      Bill: [
        createBill("mine", "ann"),
        createBill("theirs", "bob", { status: "submitted" }),
        createBill("big", "bob", { status: "submitted", amount: 500 }),
      ],
      Note: [{ id: "n", billId: "theirs" }],
    },
    {
      narrow: () => {},
      pure: () => null,
      "has-many": (sys) => sys.refuse(`${sys.count("Bill")} bills`),
      ...functionBodies,
    },
  );

const annOptions = { principal: "ann" };
const getOutcomeAndCode = async (record) =>
  `${(await record).outcome} ${(await record).errors?.[0].code ?? ""}`.trim();

describe("RULE-3: authority is declared ∩ granted ∩ allowed", () => {
  const deleteNote = (sys) => sys.delete("Note", "n");

  test("declaration, grant and ceiling each deny independently", async () => {
    const { preview } = createBillingWorkspace({ narrow: (sys) => sys.get("Bill", "mine") });
    expect(await getOutcomeAndCode(preview(deleteNote))).toBe("ok");
    expect(await getOutcomeAndCode(preview("narrow"))).toBe("denied capability-not-declared");
    expect(await getOutcomeAndCode(preview(deleteNote, annOptions))).toBe(
      "denied capability-not-granted",
    );
    expect(await getOutcomeAndCode(preview(deleteNote, { caps: ["*.read"] }))).toBe(
      "denied capability-not-allowed",
    );
    expect(await getOutcomeAndCode(preview("narrow", annOptions))).toBe("denied not-exported");
  });

  test("the ceiling covers queries, table edits, snapshots and reverts", async () => {
    const { preview, runQuery } = createBillingWorkspace();
    const caps = ["Vendor.read"];
    const steps = [{ do: "Note.delete", with: { id: "n" } }];
    const { edits } = await preview(BUILT_IN_ACTIONS.edit, { input: { steps } });
    expect(edits).toHaveLength(1);
    expect(() => runQuery("size(Bill)", { caps })).toThrow("does not allow Bill.read");
    expect(
      await getOutcomeAndCode(preview(BUILT_IN_ACTIONS.edit, { input: { steps }, caps })),
    ).toBe("denied capability-not-allowed");
    expect(await getOutcomeAndCode(preview("saved", { caps }))).toBe(
      "denied capability-not-allowed",
    );
    const revertOptions = {
      input: { edits: [{ ...edits[0], before: null, after: edits[0].before }] },
    };
    expect(
      await getOutcomeAndCode(
        preview(BUILT_IN_ACTIONS.revert, { ...revertOptions, caps: ["Note.*"] }),
      ),
    ).toBe("denied capability-not-allowed");
    expect(
      await getOutcomeAndCode(
        preview(BUILT_IN_ACTIONS.revert, { ...revertOptions, caps: ["history.*"] }),
      ),
    ).toBe("denied capability-not-allowed");
  });

  test("the ceiling covers tables, shell blocks, mocks and configurations", async () => {
    const { preview, program, store } = createBillingWorkspace({
      "The block": (sys) => sys.count("Bill"),
    });
    const readOptions = {
      principal: "owner",
      time: TEST_TIME,
      caps: ["Vendor.read", "mail.count"],
    };
    const expectedMessage = "does not allow Bill.read";
    expect(() => readTable(program, store, { kind: "Bill" }, readOptions)).toThrow(expectedMessage);
    for (const record of [
      await preview(BUILT_IN_ACTIONS.block, { ...readOptions, input: { source: "" } }),
      await preview((sys) => callAndWait(sys, "mail.count"), readOptions),
    ]) {
      expect(record.errors[0].message).toContain(expectedMessage);
    }
    const { objects } = await evaluateConfig(program, store, {
      ...readOptions,
      action: "narrow",
      input: {},
    });
    expect(Object.keys(objects)).toEqual(["Vendor"]);
  });

  test("objects that fail a grant's where are hidden, and following a ref to one is denied", async () => {
    const { preview, runQuery } = createBillingWorkspace();
    const { value } = await preview(
      (sys) => [
        sys.count("Bill"),
        sys.find("Bill", "theirs"),
        sys.count("Bill", { where: { author: "bob" } }),
      ],
      annOptions,
    );
    expect(value).toEqual([1, null, 0]);
    expect(runQuery("Vendor[0].bills.map(b, b.id)", annOptions)).toEqual(["mine"]);
    expect(() => runQuery("Bill.get('theirs')", annOptions)).toThrow("There is no Bill");
    expect(() => runQuery("Note[0].bill.amount", annOptions)).toThrow("may not follow");
  });

  test("derived props and validations read every object, and all failures are reported in order", async () => {
    const { preview, runQuery } = createBillingWorkspace();
    expect(runQuery("Vendor[0].owed", annOptions)).toBe(520);
    expect((await preview("checked", annOptions)).errors.map((error) => error.message)).toEqual([
      "First",
      "3 bills",
      "Last",
    ]);
  });

  test("a prop that the grant does not list cannot be referenced, filtered, sorted or read", async () => {
    const { preview, runQuery, program, store } = createBillingWorkspace();
    expect(runQuery("Vendor", annOptions)).toEqual([{ id: "acme", name: "Acme" }]);
    for (const text of [
      "Vendor[0].iban",
      "Vendor.filter(v, v.iban == 'x')",
      "Vendor.take(0).map(v, v.prefix)",
    ]) {
      expect(() => runQuery(text, annOptions)).toThrow("may not read Vendor.");
    }
    for (const options of [
      { where: { iban: "x" } },
      { orderBy: { iban: "asc" } },
      { include: ["prefix"] },
    ]) {
      expect((await preview((sys) => sys.list("Vendor", options), annOptions)).outcome).toBe(
        "denied",
      );
    }
    const readVendorTable = (overrides) =>
      readTable(
        program,
        store,
        { kind: "Vendor", ...overrides },
        { ...annOptions, time: TEST_TIME },
      );
    expect(readVendorTable()).toMatchObject({
      columns: ["name", "owed"],
      rows: [{ id: "acme", name: "Acme", owed: 520 }],
    });
    expect([
      readVendorTable({ search: "secret" }).total,
      readVendorTable({ search: "acm" }).total,
    ]).toEqual([0, 1]);
  });

  test("an update is authorized on its before and after states, and on the props that it changes", async () => {
    const { preview } = createBillingWorkspace();
    const previewUpdate = (id, patch) =>
      preview((sys) => sys.update("Bill", id, patch), annOptions);
    expect((await previewUpdate("mine", { amount: 5, status: "draft" })).outcome).toBe("ok");
    expect((await previewUpdate("theirs", { author: "ann" })).outcome).toBe("denied");
    expect((await previewUpdate("mine", { author: "bob" })).outcome).toBe("denied");
    expect((await previewUpdate("mine", { status: "approved" })).errors[0].message).toContain(
      "not for status of Bill mine",
    );
  });

  test("a where over before and after checks a transition, including derived props, and else sets the message", async () => {
    const { preview } = createBillingWorkspace();
    const previewApproval = (id, overrides) =>
      preview((sys) => sys.update("Bill", id, { status: "approved", ...overrides }), {
        principal: "pat",
      });
    expect((await previewApproval("theirs")).outcome).toBe("ok");
    expect(await previewApproval("mine")).toMatchObject({
      outcome: "denied",
      errors: [{ message: "Only a small bill that was submitted" }],
    });
    expect((await previewApproval("big", { amount: 1 })).outcome).toBe("denied");
  });

  test("a Call is authorized on its input, and uses the role's mock", async () => {
    const { preview } = createBillingWorkspace();
    const previewMail = (recipient) =>
      preview((sys) => callAndWait(sys, "mail.send", { to: recipient }), annOptions);
    expect((await previewMail("a@b.example")).calls).toMatchObject([{ output: "training" }]);
    expect(await previewMail("a@b.test")).toMatchObject({ outcome: "denied", calls: [] });
  });

  test("no error names an object that the principal may not read", async () => {
    const { preview } = createBillingWorkspace();
    const duplicateRecord = await preview(
      (sys) => sys.create("Bill", createBill("new", "ann", { number: "big" })),
      annOptions,
    );
    expect(duplicateRecord.errors[0].message).toContain("another Bill");
    const deleteRecord = await preview((sys) => {
      sys.update("Bill", "mine", { amount: 1 });
      sys.delete("Vendor", "acme");
    }, annOptions);
    expect(deleteRecord.errors[0].message).toContain("Bill mine");
  });

  test("a redacted record and timeline contain only what the viewer may read", async () => {
    const { evaluateAction, program, store } = createBillingWorkspace();
    const updateObjects = (sys) => {
      sys.log("log", sys.get("Vendor", "acme").iban);
      sys.update("Vendor", "acme", { name: "Acme Ltd", iban: "SECRET2" });
      for (const id of ["mine", "theirs"]) sys.update("Bill", id, { amount: 7 });
      return "SECRET";
    };
    const { record, timeline } = await evaluateAction(updateObjects, { trace: true });
    store.commit(record.edits);
    const redactedRecord = redactActRecord(program, store, record, annOptions);
    expect(redactedRecord.edits.map((edit) => edit.id)).toEqual(["acme", "mine"]);
    expect(
      JSON.stringify([
        redactedRecord,
        redactTimeline(program, store, record, timeline, annOptions),
      ]),
    ).not.toMatch(/SECRET|theirs/);
  });

  test("a principal's own record is fully redacted under a lower ceiling, and a revert's edits are removed from its input", async () => {
    const { preview, apply, program, store } = createBillingWorkspace();
    const readRecord = await preview((sys) => sys.get("Vendor", "acme").iban);
    const { edits } = await apply((sys) => sys.update("Vendor", "acme", { iban: "SECRET2" }));
    const viewer = { principal: "owner", caps: ["Vendor.update", "history.revert"] };
    const revertRecord = await preview(BUILT_IN_ACTIONS.revert, { ...viewer, input: { edits } });
    for (const record of [readRecord, revertRecord]) {
      expect([record.outcome, JSON.stringify(record)]).toEqual([
        "ok",
        expect.stringContaining("SECRET"),
      ]);
      expect(JSON.stringify(redactActRecord(program, store, record, viewer))).not.toContain(
        "SECRET",
      );
    }
  });

  test("a validation's reads are not on the timeline", async () => {
    const { evaluateAction } = createBillingWorkspace({
      "has-many": (sys) => void sys.list("Bill"),
    });
    const { timeline } = await evaluateAction("checked", { ...annOptions, trace: true });
    expect(timeline.map((event) => event.type)).toEqual(Array(4).fill("validation"));
  });
});

test.each([
  ["write", (sys) => sys.delete("Bill", "mine")],
  ["make a Call", (sys: Access) => sys.startCall("mail.send", {})],
  ["read the clock", (sys: Access) => sys.getCurrentTime()],
  ["use randomness", (sys: Access) => sys.createSeed()],
  ["read the principal", (sys: Access) => sys.getPrincipal()],
])("RULE-12: a pure Function cannot %s", async (operation, functionBody) => {
  const record = await createBillingWorkspace({ pure: functionBody }).preview("pure");
  expect(record).toMatchObject({
    outcome: "denied",
    errors: [{ message: expect.stringContaining(operation) }],
  });
});

describe("invariants", () => {
  test("a kind's validate refuses an Act, and checkObjects reports violations in stored data", async () => {
    const { preview, program, store } = createBillingWorkspace();
    const { errors, edits } = await preview((sys) => sys.update("Bill", "mine", { amount: 0 }));
    expect([errors[0].message, edits]).toEqual(["Bill mine has no amount", []]);
    store.commit([
      { kind: "Bill", id: "x", before: null, after: createBill("x", "bob", { number: "big" }) },
    ]);
    expect(
      checkObjects(program, store, { time: TEST_TIME }).map((problem) => problem.object.id),
    ).toEqual(["big", "x"]);
  });

  test("an Act is refused if and only if it would violate a unique constraint", () => {
    const writeArbitrary = fc.record({
      id: fc.constantFrom("mine", "big", "a", "b"),
      number: fc.constantFrom("mine", "big", "1", "2", null),
    });
    return fc.assert(
      fc.asyncProperty(
        fc.array(fc.array(writeArbitrary, { maxLength: 3 })),
        async (writesByAct) => {
          const { apply, runQuery } = createBillingWorkspace();
          for (const writes of writesByAct) {
            let billNumbers;
            const { outcome } = await apply((sys) => {
              for (const { id, number } of writes) {
                if (sys.find("Bill", id)) sys.delete("Bill", id);
                if (number !== null) sys.create("Bill", createBill(id, "bob", { number }));
              }
              billNumbers = sys.list("Bill").map((storedBill) => storedBill.number);
            });
            expect(outcome).toBe(
              new Set(billNumbers).size === billNumbers.length ? "ok" : "refused",
            );
            expect(runQuery("size(Bill.map(b, b.number).distinct()) == size(Bill)")).toBe(true);
          }
        },
      ),
    );
  });
});

test("a misspelt query suggests only names that the principal can read", () => {
  const getQueryFix = (text, principal) => {
    try {
      return createBillingWorkspace().runQuery(text, { principal });
    } catch (halt) {
      return halt.problems[0].fix;
    }
  };
  expect(getQueryFix("Vendor.map(v, v.ibn)", "owner")).toBe("Did you mean iban?");
  expect(getQueryFix("Vendor.map(v, v.ibn)", "ann")).not.toContain("iban");
  expect(getQueryFix("Vendor.map(v, v.nam)", "ann")).toBe("Did you mean name?");
  expect(getQueryFix("Vendr", "pat")).not.toContain("Vendor");
});
