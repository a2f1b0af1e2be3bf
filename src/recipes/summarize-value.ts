import {
  ObjectHandle,
  isValueList,
  type Json,
  type ObjectReader,
  type ExpressionValue,
} from "../kernel-sim";

const MAX_ITEMS = 50;
const MAX_NODES = 500;
const MAX_DEPTH = 8;
const MAX_CHARACTERS = 2000;

/** Converts `value` to JSON for the timeline, truncating large values. */
export function summarizeValue(value: ExpressionValue, objects: ObjectReader): Json {
  let nodeCount = 0;
  const summarizeNode = (node: ExpressionValue, depth: number): Json => {
    if (typeof node === "string" && node.length > MAX_CHARACTERS)
      return `${node.slice(0, MAX_CHARACTERS)}…`;
    if (typeof node !== "object" || node === null) return node;
    if (++nodeCount > MAX_NODES || depth > MAX_DEPTH) return "…";
    if (node instanceof ObjectHandle) {
      // The object may have been deleted since it was bound.
      return objects.find(node.kind, node.id) ? objects.getRow(node) : { id: node.id };
    }
    if (!isValueList(node)) {
      return Object.fromEntries(
        Object.entries(node).map(([key, item]) => [key, summarizeNode(item, depth + 1)]),
      );
    }
    const items = node.slice(0, MAX_ITEMS).map((item) => summarizeNode(item, depth + 1));
    return node.length > MAX_ITEMS ? [...items, `… ${node.length - MAX_ITEMS} more`] : items;
  };
  return summarizeNode(value, 0);
}
