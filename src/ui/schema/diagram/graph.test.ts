import { expect, test } from "vitest";
import { loadWorkspace } from "../../../workspace";
import { buildSchemaGraph } from "./graph";

const manyProps = Array.from({ length: 30 }, (_, index) => `p${index}: string`).join(", ");
const MANIFEST_YAML = `format: 1
kinds:
  Person: { props: { ${manyProps}, boss: { ref: Person }, tags: { list: { ref: Tag } } } }
  Tag: { props: { place: { props: { owner: { ref: Person } } } } }
  Note:
  Constructor:
`;

test.each(["layers", "column"])(
  "in the %s layout, every ref is an edge at any nesting depth, and no boxes overlap",
  (layout) => {
    const { nodes, edges } = buildSchemaGraph(
      loadWorkspace(new Map([["ringside.yaml", MANIFEST_YAML]])).definitions.kinds,
      layout,
    );
    expect(edges.map(({ id }) => id)).toEqual([
      "Person.boss Person",
      "Person.tags Tag",
      "Tag.place Person",
    ]);
    expect(nodes[0].data.hiddenRowCount).toBe(20);
    const isLeftOrAbove = (node, otherNode) =>
      node.position.x + node.width <= otherNode.position.x ||
      node.position.y + node.height <= otherNode.position.y;
    for (const node of nodes)
      expect(
        nodes.filter(
          (otherNode) => !isLeftOrAbove(node, otherNode) && !isLeftOrAbove(otherNode, node),
        ),
      ).toEqual([node]);
  },
);
