import { describe, expect, test } from "vitest";
import { loadWorkspace, type Files } from "../../../workspace";
import { readWorkspaceDirectory } from "../../../workspace/node";
import { buildCreateChanges } from "./create";
import { validateEntryName } from "./names";
import { buildDeleteChanges } from "./remove";

const shopFiles = readWorkspaceDirectory("examples/shop");

function applyChanges(files: Files, changes: ReadonlyMap<string, string | null>): Files {
  return new Map(
    [...new Map([...files, ...changes])].filter(
      (entry): entry is [string, string] => entry[1] !== null,
    ),
  );
}

const getManifestComments = (files: Files) => files.get("ringside.yaml")!.match(/# .*/g);

describe("creating an entry", () => {
  test.each([
    { type: "function", name: "greet", runnable: true },
    { type: "function", name: "tax", pure: true },
    { type: "recipe", name: "tidy", runnable: true },
    { type: "action", name: "ship-again", initialFields: { function: "ship-order" } },
    { type: "kind", name: "Note" },
    { type: "driver", name: "sms" },
    { type: "role", name: "guest" },
    {
      type: "test",
      name: "ships",
      initialFields: { action: "ship-order", input: { orderId: "1042" } },
    },
  ] as const)("a new $type has no problems, and manifest comments are preserved", (entry) => {
    const changedFiles = applyChanges(shopFiles, buildCreateChanges(shopFiles, entry));
    expect(changedFiles).not.toEqual(shopFiles);
    expect(loadWorkspace(changedFiles).problems).toEqual([]);
    expect(getManifestComments(changedFiles)).toEqual(getManifestComments(shopFiles));
  });

  test("a new Function reuses an existing module of the same name instead of overwriting it", () => {
    const files = new Map(shopFiles).set("functions/greet.ts", "// mine");
    expect(
      applyChanges(files, buildCreateChanges(files, { type: "function", name: "greet" })).get(
        "functions/greet.ts",
      ),
    ).toBe("// mine");
  });

  test.each([
    ["function", "Ship Order", "kebab-case"],
    ["kind", "__proto__", "PascalCase"],
    ["kind", "ORDER", "Order is already in use"],
    ["file", "../secrets.ts", "functions/lib"],
    ["file", "notes.txt", "functions/lib"],
  ] as const)("a %s cannot be named %s", (type, name, expectedMessage) => {
    expect(validateEntryName(type, name, ["Order"])).toContain(expectedMessage);
  });
});

test("a built-in name is rejected", () => {
  expect(() => buildCreateChanges(shopFiles, { type: "role", name: "owner" })).toThrow(
    "reserved for the built-in role",
  );
});

test.each([
  ["recipe", "cancel-order"],
  ["function", "ship-order"],
  ["action", "restock"],
  ["role", "packer"],
] as const)("deleting the %s %s also deletes the declarations that depend on it", (type, name) => {
  const { definitions } = loadWorkspace(shopFiles);
  const changedFiles = applyChanges(
    shopFiles,
    buildDeleteChanges({ files: shopFiles, definitions, position: 0 }, type, name),
  );
  expect(changedFiles.get("ringside.yaml")).not.toMatch(new RegExp(`^[^#]*${name}[:,\\] ]`, "m"));
  expect(loadWorkspace(changedFiles).fatal).toEqual([]);
});
