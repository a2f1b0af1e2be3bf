import type ts from "typescript";
import { walkDescendants } from "../checker/compilation";
import type { TypeScript } from "../compiler-options";

/**
 * Returns the string literals that `module` compares with the principal's role, directly or through
 * constants.
 */
export function findRoleLiterals(
  ts: TypeScript,
  checker: ts.TypeChecker,
  module: ts.SourceFile,
): ts.StringLiteralLike[] {
  const isPrincipal = (node: ts.Node): boolean =>
    checker.getTypeAtLocation(node).getSymbol()?.name === "Principal";

  /**
   * Resolves constants and strips casts. `visitedNodes` stops the recursion on a self-referential
   * constant.
   */
  const resolveValue = (node: ts.Node, visitedNodes: readonly ts.Node[] = []): ts.Node => {
    if (ts.isParenthesizedExpression(node) || ts.isAsExpression(node))
      return resolveValue(node.expression, visitedNodes);
    const declaration =
      ts.isIdentifier(node) && checker.getSymbolAtLocation(node)?.valueDeclaration;
    if (!declaration || visitedNodes.includes(declaration)) return node;
    const initializer = ts.isVariableDeclaration(declaration) && declaration.initializer;
    return initializer ? resolveValue(initializer, [...visitedNodes, declaration]) : declaration;
  };

  const isRole = (node: ts.Node): boolean => {
    const value = resolveValue(node);
    if (ts.isBindingElement(value))
      return (value.propertyName ?? value.name).getText() === "role" && isPrincipal(value.parent);
    return (
      ts.isPropertyAccessExpression(value) &&
      value.name.text === "role" &&
      isPrincipal(value.expression)
    );
  };

  const getComparedOperands = (node: ts.Node): readonly ts.Node[] => {
    if (ts.isBinaryExpression(node) && /^[=!]==?$/.test(node.operatorToken.getText()))
      return isRole(node.left) ? [node.right] : isRole(node.right) ? [node.left] : [];
    if (ts.isCaseClause(node))
      return isRole(node.parent.parent.expression) ? [node.expression] : [];
    const isMembershipTest =
      ts.isCallExpression(node) &&
      ts.isPropertyAccessExpression(node.expression) &&
      ["includes", "has"].includes(node.expression.name.text) &&
      node.arguments.some(isRole);
    return isMembershipTest ? [(node.expression as ts.PropertyAccessExpression).expression] : [];
  };

  const getStringLiterals = (node: ts.Node): ts.StringLiteralLike[] => {
    const value = resolveValue(node);
    const arrayNode = resolveValue((ts.isNewExpression(value) && value.arguments?.[0]) || value);
    const items = ts.isArrayLiteralExpression(arrayNode) ? arrayNode.elements : [arrayNode];
    return items.map((item) => resolveValue(item)).filter(ts.isStringLiteralLike);
  };

  return [...walkDescendants(module)].flatMap(getComparedOperands).flatMap(getStringLiterals);
}
