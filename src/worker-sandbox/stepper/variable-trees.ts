// Runs inside the guest, at the step where a run pauses. `instrument.ts` calls the export by name.
import { previewContainer, inspectValue } from "../guest/runtime/inspect";
import type { DebuggerVariable } from "./pause";

const MAX_CHILDREN = 100;
const MAX_NODES = 3000;
const MAX_TEXT_LENGTH = 200;

type MutableVariable = { -readonly [Key in keyof DebuggerVariable]: DebuggerVariable[Key] };

/** Builds the trees breadth-first, so that one large value cannot use up `MAX_NODES`. */
export function buildVariableTrees(
  variableReaders: readonly (readonly [name: string, readVariable: () => unknown])[],
): DebuggerVariable[] {
  const queue: [node: MutableVariable, value: unknown, depth: number][] = [];
  const createNode = (name: string, value: unknown, depth: number): DebuggerVariable => {
    const fullText = inspectValue(value, { maxDepth: 2, maxItems: 6 });
    const node = {
      name,
      text: fullText.length > MAX_TEXT_LENGTH ? `${fullText.slice(0, MAX_TEXT_LENGTH)}…` : fullText,
    };
    queue.push([node, value, depth]);
    return node;
  };

  const rootVariables: DebuggerVariable[] = [];
  for (const [name, readVariable] of variableReaders) {
    try {
      const value = readVariable();
      if (name !== "caps" && (name !== "this" || value !== undefined))
        rootVariables.push(createNode(name, value, 0));
    } catch {
      // The variable is not initialized yet.
    }
  }
  for (const [node, value, depth] of queue) {
    if (typeof value !== "object" || value === null) continue;
    const maxChildren = depth < 8 && queue.length < MAX_NODES ? MAX_CHILDREN : 0;
    const { size, members } = previewContainer(value, maxChildren);
    const formatKey = (key: unknown): string => (typeof key === "string" ? key : inspectValue(key));
    if (members.length > 0)
      node.children = members.map(([key, member]) => createNode(formatKey(key), member, depth + 1));
    if (size > members.length) node.omittedCount = size - members.length;
  }
  return rootVariables;
}
