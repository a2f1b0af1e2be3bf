import { expect, test } from "vitest";
import { loadWorkspace } from "../../../workspace";
import { mixesSelfWithBeforeOrAfter, buildGrantScope } from "./grant-scope";
import { appendToRole, removeExport } from "./role-changes";
import { findMissingGrants, getRoleAccess } from "./role-access";

const MANIFEST_YAML = `format: 1
kinds:
  Order: { props: { note: string } }
functions:
  edit: { caps: [Order.read, Order.update] }
actions:
  edit: { function: edit }
  edit-safely: { function: edit, versioned: true }
roles:
  reader:
    exports: ["*.read", edit] # for now
    grants: ["*.read"]
  clerk:
    exports: [edit, edit-safely]
    grants: [Order.*, { allow: Order.update, props: [note] }]
  guest:
`;
const loadDefinitions = (text) =>
  loadWorkspace(
    new Map([
      ["ringside.yaml", text],
      ["functions/edit.ts", ""],
    ]),
  ).definitions;

test.each([
  ["reader", "edit", "denied", ["Order.update"]],
  ["reader", "Order.read", "allowed", []],
  ["clerk", "edit", "conditional", []],
  ["clerk", "edit-safely", "denied", ["history.snapshot"]],
  ["clerk", "Order.read", "unexported", []],
  ["guest", "edit", "unexported", ["Order.read", "Order.update"]],
])("the access of role %s to %s is %s", (role, name, status, missingCapabilities) => {
  expect(getRoleAccess(loadDefinitions(MANIFEST_YAML), role, name)).toMatchObject({
    status,
    missingCapabilities,
  });
});

test("exporting an Action and granting its missing capabilities lets an empty role run it", () => {
  const { missingCapabilities } = getRoleAccess(loadDefinitions(MANIFEST_YAML), "guest", "edit");
  const text = appendToRole(
    appendToRole(MANIFEST_YAML, "guest", "exports", ["edit"]),
    "guest",
    "grants",
    missingCapabilities,
  );
  expect(getRoleAccess(loadDefinitions(text), "guest", "edit").status).toBe("allowed");
});

test("removing an export that a pattern matches keeps the pattern's other matches", () => {
  const manifest = MANIFEST_YAML.replace("kinds:", "kinds:\n  Line:");
  expect(removeExport(manifest, loadDefinitions(manifest), "reader", "Order.read")).toContain(
    "exports: [Line.read, edit] # for now",
  );
});

test("a capability that is exported by name also requires a grant", () => {
  const text = appendToRole(MANIFEST_YAML, "guest", "exports", ["Order.read", "*.delete"]);
  expect(findMissingGrants(loadDefinitions(text), "guest")).toEqual(["Order.read"]);
});

test.each([
  ["self.note == before.note", true],
  ["after.note != before.note", false],
  ["self.note == 'before'", false],
  ["self.nothing == before.note", false],
])("%s mixes self with before or after: %s", (whereExpression, expected) => {
  expect(
    mixesSelfWithBeforeOrAfter(
      whereExpression,
      buildGrantScope("Order.update", loadDefinitions(MANIFEST_YAML)),
    ),
  ).toBe(expected);
});
