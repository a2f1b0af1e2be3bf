import type ts from "typescript";
import type { SourceLocation, Problem } from "../../../kernel-sim";
import { ABSENT_GLOBALS, ABSENT_MEMBERS } from "../absent-names";
import { isBlockPath } from "../blocks/block";
import type { TypeScript } from "../compiler-options";
import { walkDescendants } from "./compilation";

const MAX_MESSAGE_LENGTH = 1000;
export const UNKNOWN_NAME =
  /^Cannot (find name|find namespace|use namespace)|only refers to a type/;
export const UNKNOWN_PROPERTY_PATTERN = /^Property '.+?' does not exist/;
const UNKNOWN_MODULE_PATTERN = /^Cannot find module/;
/** Compiler hints about settings and packages, which do not apply to a workspace. */
const SETTINGS_ADVICE_PATTERN = / Do you need to (change your target library|install type def).*/s;

function getRangeLocation(
  file: ts.SourceFile,
  startOffset: number,
  endOffset: number,
): SourceLocation {
  const startPosition = file.getLineAndCharacterOfPosition(startOffset);
  const endPosition = file.getLineAndCharacterOfPosition(endOffset);
  return {
    file: file.fileName,
    line: startPosition.line + 1,
    column: startPosition.character + 1,
    endLine: endPosition.line + 1,
    endColumn: endPosition.character + 1,
  };
}

export function getNodeLocation(node: ts.Node): SourceLocation {
  return getRangeLocation(node.getSourceFile(), node.getStart(), node.end);
}

export function formatDiagnosticMessage(ts: TypeScript, { messageText }: ts.Diagnostic): string {
  const text = ts.flattenDiagnosticMessageText(messageText, "\n");
  return text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH)}…` : text;
}

/**
 * Returns the problems that prevent `file` from running. `translateDiagnostic` can replace a type
 * error with clearer problems. Type errors are omitted while there are syntax errors, which would
 * cause most of them.
 */
export function collectFileProblems(
  ts: TypeScript,
  program: ts.Program,
  file: ts.SourceFile,
  translateDiagnostic: (diagnostic: ts.Diagnostic, text: string) => readonly Problem[] | undefined,
): Problem[] {
  const parseProblems = collectSyntaxProblems(ts, program, file);
  if (parseProblems.length > 0) return parseProblems;
  return program.getSemanticDiagnostics(file).flatMap((diagnostic) => {
    const { start = 0, length = 0 } = diagnostic;
    const text = file.text.slice(start, start + length);
    const problems = translateDiagnostic(diagnostic, text) ?? [
      createTypeProblem(formatDiagnosticMessage(ts, diagnostic), text),
    ];
    return problems.map((problem) => ({
      ...getRangeLocation(file, start, start + length),
      ...problem,
    }));
  });
}

function collectSyntaxProblems(
  ts: TypeScript,
  program: ts.Program,
  file: ts.SourceFile,
): Problem[] {
  const problems = program.getSyntacticDiagnostics(file).map((diagnostic): Problem => ({
    code: "syntax-error",
    message: formatDiagnosticMessage(ts, diagnostic),
    ...getRangeLocation(file, diagnostic.start, diagnostic.start + diagnostic.length),
  }));
  for (const node of walkDescendants(file)) {
    const [constructName, fix] = describeUnsupportedSyntax(ts, node) ?? [];
    if (constructName === undefined) continue;
    const message = `${constructName} is not supported in the sandbox.`;
    problems.push({ code: "unsupported-syntax", message, fix, ...getNodeLocation(node) });
  }
  return problems;
}

/** Detects syntax that needs more than type stripping, or that loads code at run time. */
function describeUnsupportedSyntax(
  ts: TypeScript,
  node: ts.Node,
): [construct: string, fix: string] | undefined {
  const staticImportFix = "Use an import statement at the top of the file.";
  if (
    isAwait(ts, node) &&
    !isBlockPath(node.getSourceFile().fileName) &&
    !ts.findAncestor(node, ts.isFunctionLike)
  ) {
    return ["await outside a function", "Move it into the Function."];
  }
  if (ts.isDecorator(node)) return ["A decorator", "Call the decorator function explicitly."];
  if (node.kind === ts.SyntaxKind.AccessorKeyword) return ["accessor", "Use a plain field."];
  if (ts.isImportEqualsDeclaration(node)) return ["import =", staticImportFix];
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) {
    return ["import()", staticImportFix];
  }
  if (ts.isMetaProperty(node) && node.keywordToken === ts.SyntaxKind.ImportKeyword) {
    return ["import.meta", "Pass the value as an input."];
  }
  if (ts.isVariableDeclarationList(node) && node.flags & ts.NodeFlags.Using) {
    return ["using", "Use try and finally."];
  }
  if (
    ts.isModuleDeclaration(node) &&
    !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Ambient)
  ) {
    return ["A namespace", "Use an object, or a separate module."];
  }
  return undefined;
}

function isAwait(ts: TypeScript, node: ts.Node): boolean {
  return ts.isAwaitExpression(node) || node.kind === ts.SyntaxKind.AwaitKeyword;
}

function createTypeProblem(message: string, text: string): Problem {
  const fix =
    (UNKNOWN_NAME.test(message) && ABSENT_GLOBALS.get(text)) ||
    (UNKNOWN_PROPERTY_PATTERN.test(message) && findAbsentMemberFix(message, text));
  if (fix) return { code: "not-available", message: `The sandbox has no ${text}.`, fix };
  if (UNKNOWN_MODULE_PATTERN.test(message)) {
    return {
      code: "unknown-module",
      message: `There is no module ${text}.`,
      fix: "Import ringside:sdk, or a file below functions/ by its relative path.",
    };
  }
  return {
    code: "type-error",
    message: message.replace(SETTINGS_ADVICE_PATTERN, " The standard library is ES2023."),
  };
}

function findAbsentMemberFix(message: string, name: string): string | undefined {
  if (message.includes("typeof globalThis")) return ABSENT_GLOBALS.get(name);
  return name !== "stack" || message.includes("Error'") ? ABSENT_MEMBERS.get(name) : undefined;
}

/** For code that is nested deeply enough to overflow the compiler's stack. */
export function createTooDeepProblem(file: string): Problem {
  const fix = "Split the longest expression into several statements.";
  return { code: "too-deep", message: "The code nests too deeply to check.", fix, file };
}
