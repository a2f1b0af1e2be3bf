import { expect, test } from "vitest";
import { removeProp, renameKind, renameProp } from ".";
import { loadWorkspace, readData } from "..";
import { Store, findCurrentKind, renameRowProps } from "../../kernel-sim";
import { toFileMap, LIBRARY_FILES, buildLibraryWithEdit } from "../testing/files";

const libraryFiles = toFileMap(LIBRARY_FILES);

/** Returns the object `m1/Emma` after an Act that set its fine using the original names. */
function getRowAfterOldAct(files, kindName = "Loan") {
  const { definitions, problems } = loadWorkspace(files);
  const workspaceData = readData(definitions, files);
  const store = new Store(definitions, workspaceData.rows);
  expect([...problems, ...workspaceData.problems, ...store.findDanglingRefs()]).toEqual([]);
  const patch = renameRowProps(findCurrentKind(definitions, "Loan"), { id: "m1/Emma", fine: 4 });
  return { ...store.getTable(kindName).find("m1/Emma", 0).row, ...patch };
}

test("renaming a prop updates its references, but not similar names or strings", () => {
  const files = renameProp(libraryFiles, "Loan", "fine", "penalty");
  expect(files.get("recipes/waive.yaml")).toContain(
    "{ id: =input.loanId, penalty: =input.loan.penalty * 0 }",
  );
  expect(files.get("recipes/waive.yaml")).toContain(
    "filter(fine, fine.penalty > 0 && fine.title != 'fine')",
  );
  expect(files.get("ringside.yaml")).toContain("props: [penalty], where: before.penalty < 5");
  expect(files.get("ringside.yaml")).toContain('string(self.penalty)", field: penalty');
  expect(files.get("tests/waives.yaml")).not.toContain("fine");
  expect(getRowAfterOldAct(files)).toMatchObject({ penalty: 4 });
});

test("renaming a key prop preserves its column, the ids and comments", () => {
  const files = renameProp(
    renameProp(libraryFiles, "Loan", "title", "book"),
    "Member",
    "name",
    "fullName",
  );
  expect(getRowAfterOldAct(files)).toMatchObject({ id: "m1/Emma", book: "Emma" });
  expect(files.get("ringside.yaml")).toMatch(/fullName: .* # as on the card/);
});

test("renaming twice, and back, preserves every applied edit", () => {
  const twiceRenamedFiles = renameProp(
    renameProp(libraryFiles, "Loan", "fine", "fee"),
    "Loan",
    "fee",
    "penalty",
  );
  expect(getRowAfterOldAct(twiceRenamedFiles)).toMatchObject({ penalty: 4 });
  expect(getRowAfterOldAct(renameProp(twiceRenamedFiles, "Loan", "penalty", "fine"))).toMatchObject(
    { fine: 4 },
  );
});

test("a link and a derived prop can be renamed", () => {
  const files = renameProp(
    renameProp(libraryFiles, "Member", "loans", "books"),
    "Member",
    "owed",
    "debt",
  );
  expect(files.get("ringside.yaml")).toContain("inverse: books");
  expect(files.get("ringside.yaml")).toContain(
    'debt: { type: decimal, scale: 2, expr: "self.books.map(',
  );
});

test("a kind is renamed in types, capabilities, recipes, tests and code", () => {
  const files = renameKind(libraryFiles, "Loan", "Lending");
  expect(getRowAfterOldAct(files, "Lending")).toMatchObject({ fine: 4 });
  const code = files.get("functions/count-loans.ts");
  expect(code).toContain('Row<"Lending">) => loan.title !== "Loan"');
  expect(code).toContain("sys.Lending.list");
  expect(code).toContain("// Each Loan counts once.");
  expect(files.get("tests/waives.yaml")).not.toContain("Loan");
});

test("a name that is invalid, in use or previously used is rejected", () => {
  expect(() => renameKind(libraryFiles, "Loan", "loan")).toThrow("is not a valid name");
  expect(() => renameKind(libraryFiles, "Loan", "Member")).toThrow("is in use");
  expect(() => renameProp(libraryFiles, "Loan", "due", "member")).toThrow("is in use");
  expect(() =>
    renameProp(renameProp(libraryFiles, "Loan", "fine", "fee"), "Loan", "due", "fine"),
  ).toThrow("is in use");
});

test("a prop in use cannot be removed, and a removed prop is listed in dropped", () => {
  expect(() => removeProp(libraryFiles, "Loan", "fine")).toThrow("Nothing was changed");
  const files = removeProp(
    buildLibraryWithEdit("ringside.yaml", "due: date?", "due: { type: date?, was: by }"),
    "Loan",
    "due",
  );
  expect(loadWorkspace(files).definitions.kinds.get("Loan").dropped).toEqual(["by", "due"]);
});
