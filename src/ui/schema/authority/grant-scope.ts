import {
  ACT_NAMES,
  listCapabilities,
  compileExpression,
  expandPatterns,
  type Definitions,
  type ExpressionScope,
  type ValueType,
} from "../../../kernel-sim";

/** Builds the expression scope for a grant's `where` and `else`, or for a role's mock of an op. */
export function buildGrantScope(
  capabilityPattern: string,
  definitions: Definitions,
): ExpressionScope {
  const [capability = ""] = expandPatterns([capabilityPattern], listCapabilities(definitions));
  const [kind = "", verb] = capability.split(".");
  const op = definitions.ops.get(capability);
  const objectNames = definitions.kinds.has(kind)
    ? [...(verb === "update" ? ["after", "before"] : []), "self"]
    : [];
  const names = new Map<string, ValueType>(ACT_NAMES);
  if (op) names.set("input", { type: "props", props: op.input });
  for (const name of objectNames) names.set(name, { type: "object", kind });
  return { kinds: definitions.kinds, names };
}

/** Whether `text` uses both `self` and `before` or `after`, which no grant binds together. */
export function mixesSelfWithBeforeOrAfter(text: string, scope: ExpressionScope): boolean {
  const compilesWithout = (...excludedNames: string[]): boolean => {
    const names = new Map([...scope.names].filter(([name]) => !excludedNames.includes(name)));
    return compileExpression({ text }, { ...scope, names }).problems.length === 0;
  };
  return compilesWithout() && !compilesWithout("self") && !compilesWithout("before", "after");
}
