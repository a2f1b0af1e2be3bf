import type ts from "typescript";
import { walkDescendants } from "../checker/compilation";
import type { TypeScript } from "../compiler-options";
import type { BlockDeclaration, SourceExcerpt } from "./block";

/**
 * Parses a block. Source that looks like an object literal is parsed as an expression, as in a
 * browser console.
 */
export function parseBlock(ts: TypeScript, path: string, source: string): ts.SourceFile {
  const parseText = (text: string): ts.SourceFile =>
    ts.createSourceFile(
      path,
      text,
      {
        languageVersion: ts.ScriptTarget.ES2023,
        // Outside a module, `await (x)` parses as a function call.
        setExternalModuleIndicator: (file) =>
          Object.assign(file, { externalModuleIndicator: true }),
      },
      true,
    );
  const isObject =
    /^\s*\{\s*(\}|\.\.\.|([\w$]+|"[^"]*")\s*[:,}])/.test(source) && /\}\s*$/.test(source);
  return parseText(isObject ? `(${source})` : source);
}

export function findLastExpression(
  ts: TypeScript,
  statements: readonly ts.Statement[],
): ts.Expression | undefined {
  const lastStatement = statements.findLast((statement) => !ts.isEmptyStatement(statement));
  return lastStatement && ts.isExpressionStatement(lastStatement)
    ? lastStatement.expression
    : undefined;
}

export function collectIdentifiers(ts: TypeScript, rootNode: ts.Node): string[] {
  const names = new Set<string>();
  for (const node of walkDescendants(rootNode)) {
    if (!ts.isIdentifier(node)) continue;
    if (!ts.isPropertyAccessExpression(node.parent) || node.parent.name !== node) {
      names.add(node.text);
    }
  }
  return [...names];
}

export function toSourceExcerpt(node: ts.Node): SourceExcerpt {
  const { line, character } = node.getSourceFile().getLineAndCharacterOfPosition(node.getStart());
  return { text: node.getText(), line: line + 1, column: character + 1 };
}

export function collectBlockDeclarations(ts: TypeScript, file: ts.SourceFile): BlockDeclaration[] {
  const byName = new Map<string, BlockDeclaration>();
  for (const declaration of file.statements.flatMap((statement) =>
    getStatementDeclarations(ts, statement),
  )) {
    const existingDeclaration = byName.get(declaration.name);
    if (existingDeclaration === undefined || declaration.form !== "type")
      byName.set(declaration.name, declaration);
  }
  return [...byName.values()];
}

function getStatementDeclarations(ts: TypeScript, statement: ts.Statement): BlockDeclaration[] {
  const createCodeDeclaration = (name: string, node: ts.Node, keyword = ""): BlockDeclaration => {
    const excerpt = toSourceExcerpt(node);
    const column = Math.max(1, excerpt.column - keyword.length);
    const text = `${keyword}${excerpt.text};`;
    return {
      name,
      form: "code",
      code: { ...excerpt, text, column },
      identifiers: collectIdentifiers(ts, node),
    };
  };
  if (ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement)) {
    return [{ name: statement.name.text, form: "type" }];
  }
  if (
    ts.isFunctionDeclaration(statement) ||
    ts.isClassDeclaration(statement) ||
    ts.isEnumDeclaration(statement)
  ) {
    return statement.name ? [createCodeDeclaration(statement.name.text, statement)] : [];
  }
  if (!ts.isVariableStatement(statement)) return [];
  const isAssignable = !(statement.declarationList.flags & ts.NodeFlags.Const);
  return statement.declarationList.declarations.flatMap((declaration): BlockDeclaration[] => {
    const { name, initializer } = declaration;
    if (
      !isAssignable &&
      ts.isIdentifier(name) &&
      initializer &&
      isFunctionOrClass(ts, initializer)
    ) {
      return [createCodeDeclaration(name.text, declaration, "const ")];
    }
    return getBoundNames(ts, name).map((boundName) => ({
      name: boundName,
      form: "value",
      assignable: isAssignable,
    }));
  });
}

function isFunctionOrClass(ts: TypeScript, node: ts.Expression): boolean {
  if (
    ts.isParenthesizedExpression(node) ||
    ts.isAsExpression(node) ||
    ts.isSatisfiesExpression(node)
  ) {
    return isFunctionOrClass(ts, node.expression);
  }
  return ts.isArrowFunction(node) || ts.isFunctionExpression(node) || ts.isClassExpression(node);
}

function getBoundNames(ts: TypeScript, pattern: ts.BindingName): string[] {
  if (ts.isIdentifier(pattern)) return [pattern.text];
  return pattern.elements.flatMap((element) =>
    ts.isBindingElement(element) ? getBoundNames(ts, element.name) : [],
  );
}

/** Returns the `import`, `export` and `declare` statements, which a block may not contain. */
export function findModuleStatements(ts: TypeScript, file: ts.SourceFile): ts.Statement[] {
  const modifierKinds = [ts.SyntaxKind.ExportKeyword, ts.SyntaxKind.DeclareKeyword];
  return file.statements.filter(
    (statement) =>
      ts.isImportDeclaration(statement) ||
      ts.isExportDeclaration(statement) ||
      ts.isExportAssignment(statement) ||
      (ts.canHaveModifiers(statement) &&
        ts.getModifiers(statement)?.some((modifier) => modifierKinds.includes(modifier.kind))),
  );
}
