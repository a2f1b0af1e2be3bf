import { isMap, isPair, isSeq, type ParsedNode } from "yaml";
import { Halt, isList, isObject, getOwnProperty, type Json } from "../../../kernel-sim";
import { parseYaml, type YamlPath } from "../../../kernel-sim/grammar";

export type { YamlPath };

export interface ParsedYamlDocument {
  readonly root: ParsedNode | null;
  readonly value: Json;
}

// One-entry cache: an edit parses its result to validate it, and the next read is of that text.
let lastParse: { readonly text: string; readonly document: ParsedYamlDocument } | undefined;

export function parseYamlDocument(text: string): ParsedYamlDocument {
  if (lastParse?.text === text) return lastParse.document;
  const createSyntaxError = (cause: string, offset?: number): Halt =>
    new Halt("invalid", {
      code: "yaml-syntax",
      message: `${cause}.`,
      fix: "Fix the YAML syntax first.",
      line: offset === undefined ? undefined : text.slice(0, offset).split("\n").length,
    });
  // The library's own duplicate-key check takes quadratic time.
  const document = parseYaml(text, {
    keepSourceTokens: true,
    uniqueKeys: false,
    stringKeys: true,
    logLevel: "error",
  });
  const [error] = document.errors;
  if (error !== undefined) throw createSyntaxError(error.message, error.pos[0]);
  const duplicateKey = findDuplicateKey(document.contents);
  if (duplicateKey !== undefined)
    throw createSyntaxError(`Duplicate key \`${duplicateKey.toString()}\``, duplicateKey.range[0]);
  let value: Json;
  try {
    value = document.toJS() as Json;
    JSON.stringify(value); // An alias inside its own anchor makes a cycle.
  } catch (cause) {
    throw createSyntaxError(
      cause instanceof ReferenceError ? cause.message : "An alias refers to its own ancestor",
    );
  }
  lastParse = { text, document: { root: document.contents, value } };
  return lastParse.document;
}

function findDuplicateKey(node: ParsedNode | null): ParsedNode | undefined {
  const seenKeys = new Set<string>();
  for (const item of isMap(node) || isSeq(node) ? node.items : []) {
    const isDuplicate = isPair(item) && seenKeys.size === seenKeys.add(item.key.toString()).size;
    const duplicateKey = isDuplicate
      ? item.key
      : findDuplicateKey(isPair(item) ? item.value : item);
    if (duplicateKey !== undefined) return duplicateKey;
  }
  return undefined;
}

export function getChildValue(value: Json | undefined, key: string | number): Json | undefined {
  if (isList(value)) return value[Number(key)];
  return isObject(value) ? getOwnProperty(value, String(key)) : undefined;
}

/**
 * Returns the value at `path`.
 * @throws {Halt} `invalid` if `text` is not valid YAML.
 */
export function getYamlValue(text: string, path: YamlPath): Json | undefined {
  return path.reduce<Json | undefined>(getChildValue, parseYamlDocument(text).value);
}

const usesCrlf = (text: string): boolean => text.includes("\r\n") && !/(?<!\r)\n/.test(text);

/** Returns `text` with LF line endings, a final newline and no byte-order mark. */
export function normalizeLines(text: string): string {
  const body = (usesCrlf(text) ? text.replaceAll("\r\n", "\n") : text).replace(/^\uFEFF/, "");
  return body === "" || body.endsWith("\n") ? body : `${body}\n`;
}

/**
 * Applies `transformText` to `normalizeLines(text)`, then restores the original line endings, final
 * newline and byte-order mark.
 * @throws {Halt} `invalid` if `text` or the result is not valid YAML.
 */
export function applyYamlEdit(text: string, transformText: (text: string) => string): string {
  const normalizedText = normalizeLines(text);
  parseYamlDocument(normalizedText);
  const editedText = runValidatedEdit(() => transformText(normalizedText));
  const finalText =
    normalizedText === "" || text.endsWith("\n") ? editedText : editedText.replace(/\n$/, "");
  const byteOrderMark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  return byteOrderMark + (usesCrlf(text) ? finalText.replaceAll("\n", "\r\n") : finalText);
}

function runValidatedEdit(transformText: () => string): string {
  try {
    const text = transformText();
    parseYamlDocument(text);
    return text;
  } catch (error) {
    if (!(error instanceof Halt) || error.problems[0]?.code !== "yaml-syntax") throw error;
    throw createNotEditableError(`The edit would produce invalid YAML. ${error.message}`);
  }
}

export function createNotEditableError(message: string): Halt {
  return new Halt("invalid", {
    code: "not-editable",
    message,
    fix: "Make this change in the YAML text.",
  });
}
