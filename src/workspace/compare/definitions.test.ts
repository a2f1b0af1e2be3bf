import { expect, test } from "vitest";
import { compareDefinitions } from ".";
import { buildVersion, RENAME_MEMBER_EDITS, type TextEdit } from "./testing/versions";

const listMessages = (oldEdits: readonly TextEdit[], newEdits: readonly TextEdit[]) =>
  compareDefinitions(buildVersion(...oldEdits), buildVersion(...newEdits)).map(
    ({ message }) => message,
  );

test("a first deployment adds everything, and lists no props or rules separately", () => {
  const changes = compareDefinitions(undefined, buildVersion());
  expect(changes.map(({ change, type, name }) => `${change} ${type} ${name}`)).toEqual([
    "added kind Member",
    "added kind Loan",
    "added function count-loans",
    "added recipe settle",
    "added recipe waive",
    "added action count-loans",
    "added action settle",
    "added action waive",
    "added driver mail",
    "added op mail.send",
    "added role desk",
    "added principal ada",
    "added test waives",
  ]);
});

test("comments, layout, equivalent syntax and data are not changes", () => {
  const edits: TextEdit[] = [
    ["format: 1", "# A comment\n\nformat: 1"],
    ["due: date?", "due:\n        type: date\n        optional: true"],
    ["[waive, Loan.read]", "[Loan.read, waive]"],
    ["steps:", "# A comment\nsteps:", "recipes/waive.yaml"],
    ["input: { loanId: m1/Emma }", "input:\n  loanId: 'm1/Emma'", "tests/waives.yaml"],
    ["Ada", "Grace", "data/members.csv"],
  ];
  expect(listMessages([], edits)).toEqual([]);
});

test.each<[TextEdit, ...string[]]>([
  [["name: Library", "name: Books"], "Renames workspace `Library` to `Books`"],
  [
    ["kinds:\n", "kinds:\n  Shelf: { props: { row: integer } }\n"],
    "Adds kind `Shelf`",
    // Its `*.read` now includes `Shelf.read`.
    "Changes Function `count-loans`: caps",
  ],
  [
    ["data/members.csv", "data/members.json"],
    "Changes kind `Member`: data file from `data/members.csv` to `data/members.json`",
  ],
  [["      due:", "      location: string?\n      due:"], "Adds prop `Loan.location` (`string?`)"],
  [["due: date?", "due: datetime"], "Changes prop `Loan.due`: type from `date?` to `datetime`"],
  [
    ["scale: 2, default: 0", "scale: 3, min: 0"],
    "Changes prop `Loan.fine`: removed default `0`; scale from `2` to `3`; added min `0`",
  ],
  [
    ["l.fine).sum()", "l.fine * 2).sum()"],
    "Changes derived prop `Member.owed`: expr from `self.loans.map(l, l.fine).sum()` to `self.loans.map(l, l.fine * 2).sum()`",
  ],
  [["    unique: [email]\n", ""], "Removes rule `unique: [email]` of `Member`"],
  [
    ["fine > 0, else", "fine > 1, else"],
    "Removes rule `require: input.loan.fine > 0` of `waive`",
    "Adds rule `require: input.loan.fine > 1` of `waive`",
  ],
  [
    ["Nothing is owed", "No fine"],
    "Changes rule `require: input.loan.fine > 0` of `waive`: else from `Nothing is owed` to `No fine`",
  ],
  [
    ["{ ref: Member } }", "{ ref: Member }, limit: integer? }"],
    "Changes Function `count-loans`: added input.limit `integer?`",
  ],
  [['caps: ["*.read"]', "caps: [Loan.read]"], "Changes Function `count-loans`: caps"],
  [[".length", ".length + 1", "functions/count-loans.ts"], "Changes Function `count-loans`: code"],
  [["* 0", "* 0.5", "recipes/waive.yaml"], "Changes recipe `waive`: steps"],
  [
    ["{ recipe: settle }", "{ recipe: settle, versioned: true }"],
    "Changes Action `settle`: versioned from `false` to `true`",
  ],
  [
    ["https://mail.example/", "https://mаil.example/"],
    "Changes op `mail.send`: origin from `https://mail.example` to `https://xn--mil-6cd.example`",
  ],
  [['{to}" }', '{to}", headers: { X-Key: hunter2 } }'], "Changes op `mail.send`: header `X-Key`"],
  [
    [
      "    ops:",
      "    oauth: { tokenUrl: 'https://id.example/t', clientId: a, clientSecret: b }\n    ops:",
    ],
    "Changes driver `mail`: added tokenUrl origin `https://id.example`; added tokenUrl path `/t`; clientId; clientSecret",
  ],
  [["fine < 5", "fine < 50"], "Changes role `desk`: grants"],
  [["branch: 2", "branch: 2, location: 1"], "Changes principal `ada`: attrs"],
  [["roles:", "limits: { time: 30 }\nroles:"], "Adds limit `time` (`30`)"],
  [["fine: 3", "fine: 4", "tests/waives.yaml"], "Changes test `waives`: objects"],
])("describes %j", (edit, ...expectedMessages) => {
  expect(listMessages([], [edit])).toEqual(expectedMessages);
});

test("names the option that changed in a nested type", () => {
  const buildEdit = (max: number): TextEdit => [
    "due: date?",
    `due: { list: { props: { location: { type: integer, max: ${max} } } } }`,
  ];
  expect(listMessages([buildEdit(1)], [buildEdit(2)])).toEqual([
    "Changes prop `Loan.due`: max of type[].location from `1` to `2`",
  ]);
});

test("a Function changes with the modules that it imports, transitively and in cycles", () => {
  const edits: TextEdit[] = [
    ["// Each", 'import "./lib/a";\n// import "./unused";\n// Each', "functions/count-loans.ts"],
    ["", 'export * from "../b.js";', "functions/lib/a.ts"],
    ["", 'import "./lib/a"; export const rate = 1;', "functions/b.ts"],
    ["", "export const rate = 1;", "functions/unused.ts"],
  ];
  expect(listMessages(edits, [...edits, ["1", "2", "functions/b.ts"]])).toEqual([
    "Changes Function `count-loans`: imported module `functions/b.ts`",
    "Changes module `functions/b.ts`: code",
  ]);
  expect(listMessages(edits, [...edits, ["1", "2", "functions/unused.ts"]])).toEqual([
    "Changes module `functions/unused.ts`: code",
  ]);
});

test("follows a rename in either direction, without changes to what refers to it", () => {
  const edits: TextEdit[] = [
    ...RENAME_MEMBER_EDITS,
    ["email: { type: string,", "address: { was: email, type: string?,"],
    ["unique: [email]", "unique: [address]"],
  ];
  expect(listMessages([], edits)).toEqual([
    "Renames kind `Member` to `Patron`",
    "Renames prop `Member.email` to `Patron.address`",
    "Changes prop `Patron.address`: type from `string` to `string?`",
  ]);
  expect(compareDefinitions(buildVersion(...edits), buildVersion())).toMatchObject([
    { type: "kind", name: "Member", change: "renamed" },
    { type: "prop", name: "Member.email", change: "renamed" },
    { type: "prop", name: "Member.email", change: "changed" },
  ]);
});
