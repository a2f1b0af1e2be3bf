import type ts from "typescript";
import type { TypeScript } from "../compiler-options";
import { GRANTED_TYPE_NAME } from "../sdk/generate-sdk";
import { walkDescendants } from "./compilation";

/** A call argument that is a capability token. */
export interface TokenUse {
  readonly start: number;
  readonly callee: string;
  readonly requiredCapabilities: readonly string[];
  readonly providedCapabilities: readonly string[];
}

/** Returns the capabilities in a token type, or `[]` if `type` is not a token type. */
export function getTokenCapabilities(checker: ts.TypeChecker, type: ts.Type | undefined): string[] {
  const isGranted = (member: ts.Symbol): boolean =>
    member.name.includes(".") && checker.getTypeOfSymbol(member).symbol?.name === GRANTED_TYPE_NAME;
  return (type?.getProperties() ?? []).filter(isGranted).map((member) => member.name);
}

export function findTokenUses(
  ts: TypeScript,
  checker: ts.TypeChecker,
  file: ts.SourceFile,
): TokenUse[] {
  const tokenUses: TokenUse[] = [];
  for (const node of walkDescendants(file)) {
    if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) continue;
    for (const argument of node.arguments ?? []) {
      if (!ts.isIdentifier(argument) && !ts.isPropertyAccessExpression(argument)) continue;
      const requiredCapabilities = getTokenCapabilities(
        checker,
        checker.getContextualType(argument),
      );
      if (requiredCapabilities.length === 0) continue;
      const type = checker.getTypeAtLocation(argument);
      if (type.aliasSymbol?.name !== "Caps" && getTokenCapabilities(checker, type).length === 0)
        continue;
      const calleeText = node.expression.getText().replace(/\s+/g, "");
      tokenUses.push({
        start: argument.getStart(),
        callee: calleeText,
        requiredCapabilities,
        providedCapabilities: getTokenCapabilities(checker, type),
      });
    }
  }
  return tokenUses;
}
