import ts from "typescript";
import { expect, test } from "vitest";
import { renameProp } from "../../../workspace/renames";
import { loadWorkspace } from "../../../workspace";
import { toFileMap, LIBRARY_FILES } from "../../../workspace/testing/files";
import { TYPESCRIPT_LANGUAGE } from "../..";
import { Compilation, createCompiler, buildStandardLibrary } from "..";
import { readLib } from "../read-lib";
import { renameInFunctions } from "./by-type";

const compilation = new Compilation(ts, buildStandardLibrary(readLib));
const MODULE_PATH = "functions/count-loans.ts";
const source = `import { sys, type Fn, type Row } from "ringside:sdk";

const owes = ({ fine }: Row<"Loan">) => fine > 0;
const countLoans: Fn<"count-loans"> = ({ memberId }, caps) => {
  const weather = { fine: "fine" };
  const member = sys.Member.get(caps, memberId, { include: ["loans"] });
  const late = sys.Loan.list(caps, { where: { fine: { gt: 0 } }, orderBy: { fine: "desc" } });
  return member.loans.filter(owes).length + (late[0]?.fine ?? 0) + weather.fine.length;
};
export default countLoans;
`;

test.each([
  { kind: "Loan", from: "fine", to: "penalty", unchangedText: 'weather = { fine: "fine" }' },
  { kind: "Member", from: "loans", to: "books", unchangedText: 'Fn<"count-loans">' },
])("code still compiles after renaming $from to $to", ({ unchangedText, ...codeRename }) => {
  const loadProject = (files) =>
    TYPESCRIPT_LANGUAGE.buildProject(loadWorkspace(files).definitions, files);
  const originalFiles = toFileMap({ ...LIBRARY_FILES, [MODULE_PATH]: source });
  const changedModules = renameInFunctions(ts, compilation, loadProject(originalFiles), codeRename);
  const renamedFiles = new Map([
    ...renameProp(originalFiles, codeRename.kind, codeRename.from, codeRename.to),
    ...changedModules,
  ]);

  const results = createCompiler(ts, readLib).checkFunctions(loadProject(renamedFiles), [
    "count-loans",
  ]);
  expect(results.get("count-loans").problems).toEqual([]);
  expect(renamedFiles.get(MODULE_PATH)).toContain(unchangedText);
});

function applyRename(code, codeRename) {
  const files = toFileMap({
    ...LIBRARY_FILES,
    [MODULE_PATH]: `import { sys, type Fn } from "ringside:sdk";\n${code}`,
  });
  const project = TYPESCRIPT_LANGUAGE.buildProject(loadWorkspace(files).definitions, files);
  return renameInFunctions(ts, compilation, project, codeRename)
    .get(MODULE_PATH)
    .replace(/^.*\n/, "");
}

test("renaming a role changes only the strings compared with the principal's role", () => {
  const buildCode = (role) => `const me = sys.whoami(), { role } = sys.whoami(), mine = me.role;
    const LET_IN = new Set(["a", "${role}"] as const), FIRST = '${role}', other = { role: "desk" };
    switch (role) { case "${role}": }
    export default [me.role !== "${role}", FIRST === mine, LET_IN.has(role), ["${role}"].includes(mine),
      other.role === "desk", me.name === "desk"];`;
  expect(applyRename(buildCode("desk"), { role: true, from: "desk", to: "front" })).toBe(
    buildCode("front"),
  );
});

test("renaming an input changes the Function's parameter, but not a prop of the same name", () => {
  const buildCode = (
    parameterPattern,
    propertyName,
  ) => `const a: Fn<"count-loans"> = ({ ${parameterPattern} }, caps) =>
      sys.Loan.count(caps, { where: { memberId } });
    const b: Fn<"count-loans"> = (input) => input.${propertyName}.length;`;
  const codeRename = { inputOf: "count-loans", from: "memberId", to: "who" };
  expect(applyRename(buildCode("memberId", "memberId"), codeRename)).toBe(
    buildCode("who: memberId", "who"),
  );
});
