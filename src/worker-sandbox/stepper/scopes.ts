import type { AnyNode, Pattern, VariableDeclarator } from "acorn";
import type { GuestModule } from "../../languages/typescript/transpile";

/** Matches the start of the statements that Sucrase generates for imports and exports. */
const GENERATED_STATEMENT =
  /^("use strict"|\$export\.\s*\w+\s*=|\$module\(|Object\.defineProperty\(\$export|(function )?_(interop|create\w+Export))/;

export function isGeneratedStatement(node: AnyNode, { code }: GuestModule): boolean {
  return GENERATED_STATEMENT.test(code.slice(node.start, node.start + 80));
}

/** Returns the variables that `statements` declare, last first, excluding functions and imports. */
export function getDeclaredVariables(statements: readonly AnyNode[]): string[] {
  return statements
    .flatMap((node) => (node.type === "VariableDeclaration" ? node.declarations : []))
    .filter(isDataVariable)
    .flatMap(({ id }) => getPatternNames(id))
    .reverse();
}

function isDataVariable({ init }: VariableDeclarator): boolean {
  if (init?.type === "CallExpression" && init.callee.type === "Identifier") {
    return !/^(\$module|_interop)/.test(init.callee.name);
  }
  return !init?.type.endsWith("FunctionExpression");
}

export function getPatternNames(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap((property) =>
        getPatternNames(property.type === "Property" ? property.value : property),
      );
    case "ArrayPattern":
      return pattern.elements.flatMap(getPatternNames);
    case "RestElement":
      return getPatternNames(pattern.argument);
    case "AssignmentPattern":
      return getPatternNames(pattern.left);
    default:
      return [];
  }
}
