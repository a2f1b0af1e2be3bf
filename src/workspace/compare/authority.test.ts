import { expect, test } from "vitest";
import { compareAuthority } from ".";
import { buildVersion, RENAME_MEMBER_EDITS, type TextEdit } from "./testing/versions";

const listChanges = (oldEdits: readonly TextEdit[], newEdits: readonly TextEdit[]) =>
  compareAuthority(buildVersion(...oldEdits), buildVersion(...newEdits)).map(
    ({ change, message }) => `${change}: ${message}`,
  );

const addGrants = (...grants: string[]): TextEdit => [
  "    grants:\n",
  `    grants:\n${grants.map((grant) => `      - ${grant}\n`).join("")}`,
];

test("a version has the same authority as itself", () => {
  expect(listChanges([], [["format: 1", "# A comment\nformat: 1"]])).toEqual([]);
});

test("a first deployment has only gains", () => {
  const changes = compareAuthority(undefined, buildVersion());
  expect(changes.filter(({ change }) => change !== "gains")).toEqual([]);
  expect(changes.map(({ message }) => message)).toEqual(
    expect.arrayContaining([
      "`desk` gains `Loan.update` of `fine` where `before.fine < 5`",
      "`desk` gains the export `waive`",
      "`ada` gains the role `desk`",
      "`count-loans` gains `Member.read`",
      "`settle` gains `mail.send`",
    ]),
  );
});

test("a grant is a gain, and its removal a loss", () => {
  const [before, after] = [buildVersion(), buildVersion(addGrants("Loan.delete"))];
  const change = { type: "role", name: "desk", capability: "Loan.delete" };
  expect(compareAuthority(before, after)).toEqual([
    { ...change, change: "gains", message: "`desk` gains `Loan.delete`" },
  ]);
  expect(compareAuthority(after, before)).toEqual([
    { ...change, change: "loses", message: "`desk` loses `Loan.delete`" },
  ]);
});

test.each<[TextEdit, ...string[]]>([
  [
    ["kinds:\n", "kinds:\n  Salary: { props: { amount: integer } }\n"],
    "gains: `desk` gains `Salary.read`",
    "gains: `count-loans` gains `Salary.read`",
  ],
  [["      due:", "      pin: string?\n      due:"], "gains: `desk` gains `Loan.read` of `pin`"],
  [
    ["[waive, Loan.read]", "[waive, settle]"],
    "gains: `desk` gains the export `settle`",
    "loses: `desk` loses the export `Loan.read`",
  ],
  [["props: [fine]", "props: [fine, due]"], "gains: `desk` gains `Loan.update` of `due`"],
  [
    ["props: [fine], ", ""],
    "gains: `desk` gains `Loan.update` of `memberId`, `title`, `due`",
    "gains: `desk` gains more of `Loan.update`: now where `before.fine < 5`; previously of `fine` where `before.fine < 5`",
  ],
  [
    [", where: before.fine < 5", ""],
    "gains: `desk` gains more of `Loan.update`: now of `fine`; previously of `fine` where `before.fine < 5`",
  ],
  [
    ["fine < 5", "fine < 50"],
    "changes: `desk` has other conditions on `Loan.update`: now of `fine` where `before.fine < 50`; previously of `fine` where `before.fine < 5`",
  ],
  [
    addGrants("{ allow: Loan.read, where: self.fine > 0 }"),
    "loses: `desk` loses part of `Loan.read`: now where `self.fine > 0`; previously unconditional",
  ],
  // A conditional grant overrides an unconditional one.
  [addGrants("Loan.update")],
  [["branch: 2", "branch: '2'"], 'changes: `ada` has `attrs.branch` `"2"`; previously `2`'],
  [["principals:\n", "principals:\n  bo: { role: desk }\n"], "gains: `bo` gains the role `desk`"],
  [
    ["steps:\n", "steps:\n  - { do: Member.delete, with: { id: m1 } }\n", "recipes/waive.yaml"],
    "gains: `settle` gains `Member.delete`",
    "gains: `waive` gains `Member.delete`",
  ],
])("describes %j", (edit, ...expectedChanges) => {
  expect(listChanges([], [edit])).toEqual(expectedChanges);
});

test("removing a grant that narrows a pattern is a gain", () => {
  expect(listChanges([addGrants("{ allow: Member.read, props: [name] }")], [])).toEqual([
    "gains: `desk` gains `Member.read` of `email`, `owed`",
    "gains: `desk` gains more of `Member.read`: now unconditional; previously of `name`",
  ]);
});

test("a prop that moves to a grant without a condition is a gain", () => {
  const buildEdit = (props: string) =>
    addGrants(
      `{ allow: Member.read, props: [${props}] }`,
      "{ allow: Member.read, props: [email], where: self.id == principal.name }",
    );
  expect(listChanges([buildEdit("name")], [buildEdit("name, email")])).toEqual([
    expect.stringMatching(/^gains: `desk` gains more of `Member.read`: now of `name`, `email`/),
  ]);
});

test("a renamed kind or prop is neither a gain nor a loss, in either direction", () => {
  const oldEdits = [addGrants("{ allow: Member.read, props: [name] }")];
  const newEdits: TextEdit[] = [
    ...RENAME_MEMBER_EDITS,
    ["name: string #", "label: { type: string, was: name } #"],
    addGrants("{ allow: Patron.read, props: [label] }"),
  ];
  expect(listChanges(oldEdits, newEdits)).toEqual([]);
  expect(listChanges(newEdits, oldEdits)).toEqual([]);
});

test("a rename that takes a kind out of its narrowing grant is a gain", () => {
  const oldEdits = [addGrants("{ allow: Member.read, where: self.owed > 0 }")];
  expect(listChanges(oldEdits, RENAME_MEMBER_EDITS)).toEqual([
    "gains: `desk` gains more of `Patron.read`: now unconditional; previously where `self.owed > 0`",
  ]);
});

test("a principal that moves to another role has that role's gains and losses", () => {
  const roleEdit: TextEdit = [
    "roles:\n",
    "roles:\n  admin: { exports: [waive, Loan.read], grants: ['*.read', Loan.delete] }\n",
  ];
  expect(listChanges([roleEdit], [roleEdit, ["role: desk", "role: admin"]])).toEqual([
    "changes: `ada` moves from role `desk` to `admin`",
    "gains: `ada` gains `Loan.delete`",
    "loses: `ada` loses `Loan.update` of `fine` where `before.fine < 5`",
  ]);
});

test("removing a role's mock gains live Calls", () => {
  const grantEdit = addGrants("mail.send");
  const addMock = (value: string): TextEdit[] => [
    grantEdit,
    ["    exports:", `    mocks: { mail.send: ${value} }\n    exports:`],
  ];
  expect(listChanges([], addMock("null"))).toEqual(["gains: `desk` gains `mail.send`, mocked"]);
  expect(listChanges(addMock("null"), [grantEdit])).toEqual([
    "gains: `desk` gains live Calls of `mail.send`: the role's mock is removed",
  ]);
  expect(listChanges([grantEdit], addMock("null"))).toEqual([
    "loses: `desk` loses live Calls of `mail.send`: the role's mock is added",
  ]);
  expect(listChanges(addMock("1"), addMock("2"))).toEqual([
    "changes: `desk` has another mock of `mail.send`",
  ]);
});

test("a redefined derived prop changes the grants that test it or read it", () => {
  const edits: TextEdit[] = [
    ["    derived:\n", "    derived:\n      isDebtor: { type: boolean, expr: self.owed > 0 }\n"],
    addGrants("{ allow: Member.read, props: [name, owed], where: self.isDebtor }"),
  ];
  const redefinition: TextEdit = ["l.fine).sum()", "l.fine).sum() + 1"];
  expect(listChanges(edits, [...edits, redefinition])).toEqual([
    "changes: `desk` has `Member.read` under a condition that uses the redefined `Member.isDebtor`",
    "changes: `desk` reads the redefined `Member.owed`",
  ]);
  // A role that reads all data learns nothing from a derived prop.
  expect(listChanges([], [redefinition])).toEqual([]);
});

test("an exported Action that is bound to another body gains that body's capabilities", () => {
  const edits: TextEdit[] = [["[waive, Loan.read]", "[count-loans]"]];
  const rebinding: TextEdit = ["{ function: count-loans }", "{ recipe: waive }"];
  expect(listChanges(edits, [...edits, rebinding])).toContain(
    "gains: `desk` gains `Loan.update` through Action `count-loans`",
  );
});
