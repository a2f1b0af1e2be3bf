// Renames in TypeScript that need only tokens. `by-type.ts` has those that need type information.
import jsTokens from "js-tokens";
import type { SourceFiles } from "../../language";
import { resolveImport } from "../imports";

/** Renames `sys.Order`, `Row<"Order">` and `"Order.read"` in `Caps<…>`, and no other text. */
export function renameKindInCode(source: string, from: string, to: string): string {
  return replaceTokens(source, (token, precedingText) => {
    const isKindReference =
      token === from
        ? /(?<![\w$.])sys \.$/.test(precedingText)
        : parseStringLiteral(token)?.split(".")[0] === from &&
          /\b(Row|Caps)<[^<>;]*$/.test(precedingText);
    return isKindReference ? token.replace(from, to) : token;
  });
}

export function renameFunctionInCode(source: string, from: string, to: string): string {
  return replaceTokens(source, (token, precedingText) =>
    parseStringLiteral(token) === from && /\bFn<$/.test(precedingText)
      ? token.replace(from, to)
      : token,
  );
}

/** Renames a driver, `carrier`, or an op, `carrier.book`, after `sys` and in `Caps<…>`. */
export function renameCallInCode(source: string, from: string, to: string): string {
  const accessPatterns = from
    .split(".")
    .map((name) => `(?:\\.${name}(?![\\w$])|\\[["']${name}["']\\])`);
  const accessors = to.split(".").map((name) => (name.includes("-") ? `["${name}"]` : `.${name}`));
  const capabilityPattern = new RegExp(`(?<=["'])${from.replace(".", "\\.")}(?=[."'])`, "g");
  return source
    .replace(new RegExp(`(?<=\\bsys\\s*)${accessPatterns.join("")}`, "g"), accessors.join(""))
    .replace(/\bCaps<[^>]*>/g, (caps) => caps.replace(capabilityPattern, to));
}

/**
 * Returns the text of the module at `path` after the module `from`, which may be `path` itself,
 * moves to `to`. `files` is the state before the move.
 */
export function rewriteMovedImports(
  files: SourceFiles,
  path: string,
  from: string,
  to: string,
): string {
  const getNewPath = (module: string): string => (module === from ? to : module);
  return replaceTokens(files.get(path) ?? "", (token, precedingText) => {
    const specifier = parseImportSpecifier(token, precedingText);
    if (specifier === undefined) return token;
    const target = resolveImport(path, specifier, files);
    if (target === undefined || (path !== from && target !== from)) return token;
    const extension = /\.[jt]s$/.exec(specifier)?.[0] ?? "";
    return (
      token[0] +
      getRelativeSpecifier(getNewPath(path), getNewPath(target)).replace(/\.ts$/, extension) +
      token[0]
    );
  });
}

export function listImports(path: string, files: SourceFiles): string[] {
  const importedPaths = new Set<string>();
  replaceTokens(files.get(path) ?? "", (token, precedingText) => {
    const specifier = parseImportSpecifier(token, precedingText);
    const importedPath = specifier && resolveImport(path, specifier, files);
    if (importedPath) importedPaths.add(importedPath);
    return token;
  });
  return [...importedPaths];
}

/** Returns `undefined` if `token` is not the module specifier of an import or a re-export. */
function parseImportSpecifier(token: string, precedingText: string): string | undefined {
  const specifier = parseStringLiteral(token);
  return specifier && /\b(from|import|import \()$/.test(precedingText) ? specifier : undefined;
}

function getRelativeSpecifier(importerPath: string, target: string): string {
  const [importerSegments, targetSegments] = [
    importerPath.split("/").slice(0, -1),
    target.split("/"),
  ];
  while (importerSegments.length > 0 && importerSegments[0] === targetSegments[0])
    for (const segments of [importerSegments, targetSegments]) segments.shift();
  return ("../".repeat(importerSegments.length) || "./") + targetSegments.join("/");
}

/** Returns `undefined` if `token` is not a string literal. */
const parseStringLiteral = (token: string): string | undefined => /^(["'])(.*)\1$/.exec(token)?.[2];

/**
 * Calls `replaceToken` for each token except whitespace and comments, with the preceding tokens
 * joined by spaces.
 */
function replaceTokens(
  source: string,
  replaceToken: (token: string, precedingText: string) => string,
): string {
  let precedingText = "";
  const tokens = Array.from(jsTokens(source), ({ type, value }) => {
    if (type === "WhiteSpace" || type === "LineTerminatorSequence" || type.endsWith("Comment"))
      return value;
    const replacement = replaceToken(value, precedingText);
    precedingText = `${precedingText}${value === "<" ? "" : " "}${value}`.slice(-2000);
    return replacement;
  });
  return tokens.join("");
}
