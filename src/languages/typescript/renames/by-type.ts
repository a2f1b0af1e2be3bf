import type ts from "typescript";
import { walkDescendants, type Compilation } from "../checker/compilation";
import type { TypeScript } from "../compiler-options";
import type { TypeCheckProject } from "../../language";
import { findRoleLiterals } from "./role-literals";

const SDK_FILE = "sdk.d.ts";
const KIND_TYPE_SUFFIXES = ["Row", "Includes", "Needs", "Filter", "Draft", "Patch"];

/** A rename of a kind's prop or link, a Function's input, or a role. */
export type CodeRename = { readonly from: string; readonly to: string } & (
  { readonly kind: string } | { readonly inputOf: string } | { readonly role: true }
);

/**
 * Applies `codeRename` and returns the changed modules. References are found by type, so another
 * kind's prop of the same name is unchanged. `project` is the state before the rename.
 */
export function renameInFunctions(
  ts: TypeScript,
  compilation: Compilation,
  { sdk, modules }: TypeCheckProject,
  codeRename: CodeRename,
): Map<string, string> {
  const { from, to } = codeRename;
  const candidateModules = [...modules].filter(([, source]) => source.includes(from));
  if (candidateModules.length === 0) return new Map();
  const program = compilation.load([[SDK_FILE, sdk], ...modules]);
  /** For each module, maps the offset of each occurrence of `from` to its replacement. */
  const editsByPath = new Map(candidateModules.map(([path]) => [path, new Map<number, string>()]));

  for (const { name } of findCandidateDeclarations(
    ts,
    program.getSourceFile(SDK_FILE)!,
    codeRename,
  )) {
    if (name?.getText() !== from) continue;
    const preferences = { providePrefixAndSuffixTextForRename: true };
    const { service } = compilation;
    const locations = service.findRenameLocations(
      SDK_FILE,
      name.getStart(),
      false,
      false,
      preferences,
    );
    for (const { fileName, textSpan, prefixText = "", suffixText = "" } of locations ?? []) {
      editsByPath.get(fileName)?.set(textSpan.start, prefixText + to + suffixText);
    }
  }
  for (const [path, moduleEdits] of editsByPath) {
    for (const node of findUntrackedReferences(
      ts,
      program,
      program.getSourceFile(path)!,
      codeRename,
    )) {
      if (node.text === from) moduleEdits.set(node.getStart() + Number(!ts.isIdentifier(node)), to);
    }
  }

  const applyEdit = (text: string, [startOffset, name]: [number, string]): string =>
    text.slice(0, startOffset) + name + text.slice(startOffset + from.length);
  return new Map(
    candidateModules.flatMap(([path, source]) => {
      const edits = [...(editsByPath.get(path) ?? [])].sort(([a], [b]) => b - a);
      return edits.length > 0 ? [[path, edits.reduce(applyEdit, source)]] : [];
    }),
  );
}

/** Returns the members of the SDK types that may declare `codeRename.from`. */
function findCandidateDeclarations(
  ts: TypeScript,
  sdkFile: ts.SourceFile,
  codeRename: CodeRename,
): ts.TypeElement[] {
  const getInterfaceMembers = (names: readonly string[]): ts.TypeElement[] =>
    [...walkDescendants(sdkFile)]
      .filter(ts.isInterfaceDeclaration)
      .flatMap(({ name, members }) => (names.includes(name.text) ? members : []));
  if ("kind" in codeRename)
    return getInterfaceMembers(KIND_TYPE_SUFFIXES.map((suffix) => codeRename.kind + suffix));
  if ("role" in codeRename) return [];
  const functionMember = getInterfaceMembers(["Functions"]).find(
    ({ name }) => name?.getText().replaceAll('"', "") === codeRename.inputOf,
  );
  const input = functionMember && [...walkDescendants(functionMember)].find(ts.isParameter)?.type;
  return input && ts.isTypeLiteralNode(input) ? [...input.members] : [];
}

/**
 * Finds references that the language service does not track: roles, and props in `include` or
 * `orderBy`.
 */
function findUntrackedReferences(
  ts: TypeScript,
  program: ts.Program,
  module: ts.SourceFile,
  codeRename: CodeRename,
): (ts.StringLiteralLike | ts.Identifier)[] {
  if ("inputOf" in codeRename) return [];
  if ("role" in codeRename) return findRoleLiterals(ts, program.getTypeChecker(), module);
  return [...walkDescendants(module)]
    .filter((node) => ts.isStringLiteral(node) || ts.isIdentifier(node))
    .filter((node) => isKindOptionName(ts, node, codeRename.kind));
}

/** Whether `node` is an item of `include`, or a key of `orderBy`, in a call of `sys.KIND`. */
function isKindOptionName(ts: TypeScript, node: ts.Node, kind: string): boolean {
  const { parent } = node;
  const isKey = ts.isPropertyAssignment(parent) && parent.name === node;
  const isItem = ts.isArrayLiteralExpression(parent) && ts.isStringLiteral(node);
  if (!isKey && !isItem) return false;
  const optionNode = isKey ? parent.parent.parent : parent.parent;
  if (
    !ts.isPropertyAssignment(optionNode) ||
    optionNode.name.getText() !== (isKey ? "orderBy" : "include")
  )
    return false;
  const call = optionNode.parent.parent;
  return (
    ts.isCallExpression(call) &&
    call.expression.getText().replace(/\s/g, "").startsWith(`sys.${kind}.`)
  );
}
