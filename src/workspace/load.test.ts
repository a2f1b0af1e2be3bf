import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadWorkspace, readData } from ".";
import { toFileMap, LIBRARY_FILES, buildLibraryWithEdit } from "./testing/files";

const loadWithManifestEdit = (searchText: string, replacementText: string) =>
  loadWorkspace(buildLibraryWithEdit("ringside.yaml", searchText, replacementText));

describe("a valid workspace", () => {
  const { definitions, problems, tests } = loadWorkspace(toFileMap(LIBRARY_FILES));

  test("has forward and inverse links, key props and tests", () => {
    expect(problems).toEqual([]);
    expect(definitions.kinds.get("Loan").links.get("member")).toMatchObject({
      kind: "Member",
      many: false,
    });
    expect(definitions.kinds.get("Member").links.get("loans")).toMatchObject({
      prop: "memberId",
      inverse: true,
    });
    expect(definitions.kinds.get("Loan").keyProps).toEqual(["memberId", "title"]);
    expect(definitions.principals.get("ada").attrs).toEqual({ branch: 2 });
    expect(tests.get("tests/waives.yaml")).toMatchObject({ name: "waives", action: "waive" });
  });

  test("expands patterns, and infers authority through an Action that is declared later", () => {
    expect(definitions.functions.get("count-loans").caps).toEqual(["Member.read", "Loan.read"]);
    expect(definitions.actions.get("settle").caps).toEqual([
      "Loan.read",
      "Loan.update",
      "Member.read",
      "mail.send",
    ]);
  });

  test("has definitions that survive structuredClone", () => {
    expect(structuredClone(definitions)).toEqual(definitions);
  });
});

test("a code edit reuses the definitions", () => {
  const loadVersion = (files) => ({ files, definitions: loadWorkspace(files).definitions });
  const originalVersion = loadVersion(toFileMap(LIBRARY_FILES));
  expect(
    loadVersion(buildLibraryWithEdit("functions/count-loans.ts", "once", "twice")).definitions,
  ).toBe(originalVersion.definitions);
});

test.each([
  ["format: 1", "format: 2", "unknown-format", 1, "Update Ringside"],
  ["unique:", "uniqe:", "unknown-key", 11, "Did you mean unique?"],
  ["due: date?", "due: dates?", "bad-type", 18, "Did you mean date?"],
  ["due: date?", "due: Member", "bad-type", 18, "{ ref: Member }"],
  ["due: date?", "due: { type: date, min: 1 }", "bad-type", 18, "Remove `min`"],
  ["due: date?", "due: { list: { typ: date } }", "unknown-key", 18, "Did you mean type?"],
  ["due: date?", "due: { enum: [1, 2] }", "bad-value", 18, "quotes"],
  ["due: date?", "due: { type: date, default: soon }", "value-does-not-fit", 18, "2026-07-05"],
  ["due: date?", "due: { type: date, was: title }", "duplicate-name", 18, "another name"],
  ["due: date?", "Due date: date?", "bad-name", 18, "camelCase"],
  ["due: date?", "__proto__: date?", "bad-name", 18, "camelCase"],
  ["due: date?", "id: string", "duplicate-name", 18, "Every object has an id"],
  ["due: date?", "title: date", "duplicate-key", 18, "Keep one"],
  ["title: string", "title: string?", "bad-key", 14, "the key"],
  ["{ ref: Member, as", "{ ref: Membre, as", "unknown-kind", 16, "Did you mean Member?"],
  ["inverse: loans", "inverse: name", "duplicate-name", 16, "another name"],
  ["[email]", "[emial]", "unknown-prop", 11, "Did you mean email?"],
  ["data/loans.csv", "../loans.csv", "unsafe-path", 13, "workspace root"],
  ["data/loans.csv", "/data/loans.csv", "unsafe-path", 13, "workspace root"],
  ["mail.example/{to}", "{to}/mail", "bad-url", 40, "override the base URL"],
  ["mail.example/{to}", "mail.example/{too}", "unknown-input", 40, "Did you mean to?"],
  ["role: desk", "role: dusk", "unknown-role", 48, "Did you mean desk?"],
  ["ada:", "owner:", "bad-name", 48, "another name"],
  ['- "*.read"', "- *.read", "yaml-syntax", 45, '"*.read"'],
  ["branch: 2", "branch: 9007199254740993", "bad-value", 48, "quotes"],
])(
  "replacing %s with %s is fatal, with a location and a fix",
  (searchText, replacementText, code, line, fix) => {
    expect(loadWithManifestEdit(searchText, replacementText).fatal[0]).toMatchObject({
      code,
      file: "ringside.yaml",
      line,
      fix: expect.stringContaining(fix),
    });
  },
);

test("an error in an expression is located at the invalid token", () => {
  const [problem] = loadWithManifestEdit("l.fine)", "l.fien)").fatal;
  const line = LIBRARY_FILES["ringside.yaml"].replace("l.fine)", "l.fien)").split("\n")[
    problem.line - 1
  ];
  expect(line.slice(problem.column - 1, problem.endColumn - 1)).toContain("fien");
});

describe("RULE-2: only the files that an Action uses can block it", () => {
  const getBlockedKeys = (files) => {
    const { fatal, blocked, problems } = loadWorkspace(files);
    expect([fatal.length, problems.length]).toEqual([0, 1]);
    return [...blocked.keys()].sort();
  };

  test("a missing Function file", () => {
    const files = toFileMap(LIBRARY_FILES);
    files.delete("functions/count-loans.ts");
    expect(getBlockedKeys(files)).toEqual(["action count-loans", "function count-loans"]);
  });

  test.each(['["*.raed"]', "[Loan.update]"])("a pure Function with caps %s", (caps) => {
    expect(
      getBlockedKeys(buildLibraryWithEdit("ringside.yaml", 'caps: ["*.read"]', `caps: ${caps}`)),
    ).toEqual(["action count-loans", "function count-loans"]);
  });

  test("an invalid recipe, which also blocks the Action that invokes it", () => {
    expect(
      getBlockedKeys(buildLibraryWithEdit("recipes/waive.yaml", "Loan.update", "Loan.updat")),
    ).toEqual(["action settle", "action waive"]);
    expect(
      getBlockedKeys(buildLibraryWithEdit("recipes/settle.yaml", "in: Loan", "in: [Loan")),
    ).toEqual(["action settle"]);
  });

  test("a validation, and a test", () => {
    expect(
      getBlockedKeys(buildLibraryWithEdit("ringside.yaml", "input.loan.fine", "input.loan.fien")),
    ).toEqual(["action settle", "action waive"]);
    expect(
      getBlockedKeys(buildLibraryWithEdit("tests/waives.yaml", "action: waive", "action: wave")),
    ).toEqual(["test tests/waives.yaml"]);
  });
});

test("any corruption of any file yields problems with locations, never a crash", () => {
  const fragments = [
    "",
    ":",
    "- ",
    "{",
    "]",
    '"',
    "\n",
    "\t",
    "&a ",
    "*a",
    "? ",
    "null",
    "[]",
    "{}",
    "1e999",
    "!!x ",
    "=",
    "__proto__",
    "constructor",
    "\n---\n",
    ",",
  ];
  const paths = Object.keys(LIBRARY_FILES).filter((path) => !path.endsWith(".ts"));
  const mutationArbitrary = fc.tuple(
    fc.constantFrom(...paths, "ringside.yaml", "ringside.yaml"),
    fc.nat(),
    fc.constantFrom("word", 0, 1, 12),
    fc.constantFrom(...fragments),
  );
  fc.assert(
    fc.property(fc.array(mutationArbitrary, { minLength: 1, maxLength: 2 }), (mutations) => {
      const files = toFileMap(LIBRARY_FILES);
      for (const [path, seed, spanLength, fragment] of mutations) {
        const text = files.get(path);
        const tokens = [...text.matchAll(/\{[^{}]*\}|[\w.?-]+/g)];
        const token = tokens[seed % tokens.length];
        const [startOffset, deleteCount] =
          spanLength === "word" ? [token.index, token[0].length] : [seed % text.length, spanLength];
        files.set(
          path,
          text.slice(0, startOffset) + fragment + text.slice(startOffset + deleteCount),
        );
      }
      const { definitions, problems, fatal } = loadWorkspace(files);
      for (const problem of [
        ...problems,
        ...(fatal.length > 0 ? [] : readData(definitions, files).problems),
      ]) {
        expect(problem).toMatchObject({ file: expect.any(String), line: expect.any(Number) });
        expect(problem.message).not.toMatch(/undefined|\[object/);
      }
    }),
    { numRuns: 300 },
  );
});

test.each([1000, 150_000])(
  "a list of %i invalid values yields at most 100 problems",
  (valueCount) => {
    const { fatal } = loadWithManifestEdit(
      "due: date?",
      `due: { enum: [${"1,".repeat(valueCount)}] }`,
    );
    expect(fatal.length).toBeGreaterThan(0);
    expect(fatal.length).toBeLessThanOrEqual(100);
  },
);

test("a single name is accepted as a list, and a key without a value is an empty list", () => {
  const manifest = `format: 1
kinds: { A: { props: { n: string }, unique: n, dropped: m, validate: } }
drivers: { d: { ops: { o: { retry: { on: 429 } } } } }`;
  const { definitions, problems } = loadWorkspace(toFileMap({ "ringside.yaml": manifest }));
  expect(problems).toEqual([]);
  expect(definitions.kinds.get("A")).toMatchObject({
    unique: [["n"]],
    dropped: ["m"],
    validate: [],
  });
  expect(definitions.ops.get("d.o").retry.on).toEqual([429]);
});
