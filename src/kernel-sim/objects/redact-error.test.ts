import { describe, expect, test } from "vitest";
import { BUILT_IN_ACTIONS, readTable, captureResult } from "..";
import { RUN_ACTION_YAML, TEST_TIME, createTestWorkspace } from "../testing/test-workspace";

const ROLE_DECLARATIONS = {
  timed: "[{ allow: Doc.read, where: self.until > now }]",
  broken: "[{ allow: Doc.read, where: int(self.secret) > 0 }]",
  partial: `[{ allow: Doc.read, props: [name, copies, parsed, keyed, mismatch, lookedUp, pattern] },
      { allow: Doc.update, props: [name] }]`,
  mixed: "[{ allow: Doc.read, props: [name] }, { allow: Doc.read, where: self.copies > 5 }]",
  raiser: "[Doc.create, { allow: Doc.update, where: before.copies < after.copies }]",
  undoer: "[history.revert, { allow: Doc.update, where: self.copies > 5 }]",
};

const DOC_ROW = {
  id: "d",
  secret: "(SECRET",
  name: "n",
  until: "2026-07-05T10:00:00.000Z",
  copies: 1,
};

const createDocWorkspace = () =>
  createTestWorkspace(
    `
kinds:
  Doc:
    props: { secret: string, name: string, until: datetime, copies: integer }
    derived:
      parsed: { type: integer, expr: int(self.secret) }
      keyed: { type: json, expr: "dyn({})[self.secret]" }
      mismatch: { enum: [SECRETS], expr: self.secret }
      pattern: { type: boolean, expr: self.name.matches(self.secret) }
      lookedUp: { function: look-up }
roles:
${Object.entries(ROLE_DECLARATIONS)
  .map(([name, grants]) => `  ${name}: { exports: ["*"], grants: ${grants} }`)
  .join("\n")}
principals: { ${Object.keys(ROLE_DECLARATIONS)
      .map((name) => `${name}: { role: ${name} }`)
      .join()} }
${RUN_ACTION_YAML}
  look-up: { input: { id: { ref: Doc } }, output: string, caps: [Doc.read], pure: true }`,
    { Doc: [DOC_ROW] },
    { "look-up": (sys, { id }) => sys.get("Doc", sys.get("Doc", id).secret) },
  );

describe("RULE-3: hidden data is not revealed", () => {
  test.each([
    ["broken", "Doc"],
    ...["parsed", "keyed", "mismatch", "pattern", "lookedUp"].map((prop) => [
      "partial",
      `Doc[0].${prop}`,
    ]),
  ])("a failing rule's error omits hidden values: %s queries %s", async (principal, text) => {
    const result = await captureResult(() => createDocWorkspace().runQuery(text, { principal }));
    expect(result.errors[0].message).toContain("A workspace rule failed");
    expect(JSON.stringify(result)).not.toContain("SECRET");
  });

  test("a principal with full read access gets the cause, and every principal gets the location", async () => {
    const getFirstProblem = async (principal) =>
      (await captureResult(() => createDocWorkspace().runQuery("Doc[0].parsed", { principal })))
        .errors[0];
    const { message, line, column } = await getFirstProblem("owner");
    expect(message).toBe('"(SECRET" is not an integer.');
    expect(await getFirstProblem("partial")).toMatchObject({ file: "ringside.yaml", line, column });
  });

  test("an update gives the same error for a correct and an incorrect guess at a hidden value", async () => {
    const { preview } = createDocWorkspace();
    const previewUpdate = (patch) =>
      preview((sys) => sys.update("Doc", "d", patch), { principal: "partial" });
    const [correctGuessRecord, incorrectGuessRecord] = [
      await previewUpdate({ secret: DOC_ROW.secret }),
      await previewUpdate({ secret: "no" }),
    ];
    expect([correctGuessRecord.outcome, correctGuessRecord.errors]).toEqual([
      "denied",
      incorrectGuessRecord.errors,
    ]);
    expect((await previewUpdate({ name: "m", copies: DOC_ROW.copies })).outcome).toBe("ok");
  });

  test("a prop that is hidden on only some objects cannot be read from them or used to find them", () => {
    const queryAsMixedRole = (text) => createDocWorkspace().runQuery(text, { principal: "mixed" });
    expect(queryAsMixedRole(`Doc.filter(d, d.secret == '${DOC_ROW.secret}')`)).toEqual([]);
    for (const text of ["Doc[0].secret", "Doc.map(d, d.mismatch)", "dyn(Doc[0]).secret"])
      expect(() => queryAsMixedRole(text)).toThrow("may not read Doc.");
  });

  test("a table omits an object once a where that reads now becomes false", () => {
    const { program, store } = createDocWorkspace();
    const getTotalAtHour = (hour) =>
      readTable(
        program,
        store,
        { kind: "Doc", derived: [] },
        { principal: "timed", time: `2026-07-05T${hour}:00:00.000Z` },
      ).total;
    expect(["09", "11", "09"].map(getTotalAtHour)).toEqual([1, 0, 1]);
  });

  test("a misspelt table kind does not suggest hidden kinds", async () => {
    const { program, store } = createDocWorkspace();
    const getTableFix = async (principal) =>
      (
        await captureResult(() =>
          readTable(program, store, { kind: "Dok" }, { principal, time: TEST_TIME }),
        )
      ).errors[0].fix;
    expect(await getTableFix("owner")).toContain("Doc");
    expect(await getTableFix("undoer")).not.toContain("Doc");
  });

  test.each([
    ["conflict", { id: "gone", before: null, after: { ...DOC_ROW, id: "gone" } }],
    ["denied", { id: "d", before: { ...DOC_ROW, copies: 0 }, after: DOC_ROW }],
  ])("a revert that ends as %s does not reveal a hidden object's id", async (outcome, edit) => {
    const input = { edits: [{ kind: "Doc", ...edit }] };
    const record = await createDocWorkspace().preview(BUILT_IN_ACTIONS.revert, {
      principal: "undoer",
      input,
    });
    expect(record.outcome).toBe(outcome);
    expect(record.errors[0].message).not.toContain(`Doc ${edit.id}`);
  });
});

test("RULE-10: the before binding of a grant is not included in an Act's dependencies", async () => {
  const increaseCopies = (sys) => {
    sys.create("Doc", { ...DOC_ROW, id: "new" });
    for (const id of ["d", "new"]) sys.update("Doc", id, { copies: 2 });
  };
  const options = { principal: "raiser", dependencies: true };
  const { record, dependencies } = await createDocWorkspace().evaluateAction(
    increaseCopies,
    options,
  );
  expect([record.outcome, dependencies.get("Doc")]).toEqual(["ok", [DOC_ROW]]);
});
