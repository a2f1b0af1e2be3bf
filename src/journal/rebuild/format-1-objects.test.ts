import { expect, test } from "vitest";
import { loadWorkspace } from "../../workspace";
import { findRevivals } from "./format-1-objects";

const MANIFEST =
  "format: 1\nkinds:\n  Node:\n    props: { parentId: { ref: Node, optional: true } }\n";

test("a ref revives its missing target, and that target's own, unless the Act creates it", () => {
  const { definitions } = loadWorkspace(new Map([["ringside.yaml", MANIFEST]]));
  const fileRows = [
    { id: "existing", parentId: null },
    { id: "grandparent", parentId: "existing" },
    { id: "parent", parentId: "grandparent" },
    { id: "recreated", parentId: null },
    { id: "unused", parentId: null },
  ];
  const edits = [
    { id: "child", parentId: "recreated" },
    { id: "recreated", parentId: "parent" },
  ].map((after) => ({ kind: "Node", id: after.id, before: null, after }));
  const hasObject = (_kind: string, id: string) => id === "existing";
  const revivals = findRevivals(edits, definitions, new Map([["Node", fileRows]]), hasObject);
  expect(revivals.map(({ after }) => after)).toEqual([fileRows[2], fileRows[1]]);
});
