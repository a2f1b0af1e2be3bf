import { isMap, isScalar } from "yaml";
import { isObject, type Json } from "../../../kernel-sim";
import { addLines, isBlockNode, replaceLines } from "./block-style";
import { createNotEditableError, parseYamlDocument, getYamlValue, type YamlPath } from "./document";
import {
  findYamlCollection,
  getNodeEnd,
  getYamlEntries,
  findYamlEntry,
  getEntriesOnPath,
  type YamlEntry,
} from "./entries";
import { addFlowMembers } from "./flow-style";
import {
  formatListItem,
  formatMapValue,
  formatBlockPair,
  formatFlow,
  formatFlowPair,
  formatInline,
  formatScalar,
  toYaml,
} from "./render";
import {
  getColumn,
  indentLines,
  createInsertion,
  getNextLineStart,
  applyYamlSplices,
  type TextSplice,
} from "./splice";

const MAX_LINE_WIDTH = 100;

/** Returns the splice that replaces the value at `path`. */
export function replaceValue(
  text: string,
  path: YamlPath,
  value: Json,
  forceBlock = false,
): TextSplice {
  const entry = findYamlEntry(text, path);
  if (entry === undefined) return replaceRoot(text, value);
  const { node, parent, keyEnd, end } = entry;
  if (parent.flow) {
    if (node === null) return { from: keyEnd, to: end, insert: `: ${formatFlow(value)}` };
    return {
      from: node.range[0],
      to: end,
      insert: preserveQuotes(node, value) ?? formatFlow(value),
    };
  }
  const blockLiteral = isScalar(node) && node.type === "BLOCK_LITERAL" && formatBlockLiteral(value);
  if (blockLiteral) return replaceLines(text, entry, blockLiteral);
  const inlineText = forceBlock ? undefined : (preserveQuotes(node, value) ?? formatInline(value));
  if (inlineText !== undefined && node !== null && !isBlockNode(node)) {
    return { from: node.range[0], to: end, insert: inlineText };
  }
  return replaceLines(
    text,
    entry,
    isMap(parent) ? formatMapValue(value, forceBlock) : formatListItem(value),
  );
}

function replaceRoot(text: string, value: Json): TextSplice {
  const { root } = parseYamlDocument(text);
  if (root === null || root.range[0] === root.range[1])
    return createInsertion(text.length, toYaml(value));
  return { from: root.range[0], to: getNodeEnd(text, root), insert: toYaml(value).trimEnd() };
}

/** Keeps double quotes on a string if the old scalar had them without needing them. */
function preserveQuotes(node: YamlEntry["node"], value: Json): string | undefined {
  const isQuoted = isScalar(node) && node.type === "QUOTE_DOUBLE" && node.value !== "";
  const hasOptionalQuotes = isQuoted && formatScalar(String(node.value), true) === node.value;
  return hasOptionalQuotes && typeof value === "string" ? JSON.stringify(value) : undefined;
}

function formatBlockLiteral(value: Json): string | undefined {
  if (typeof value !== "string" || !/^\S.*(\n.*\S)+\n?$/.test(value)) return undefined;
  if (/[^\P{C}\n]/u.test(value)) return undefined;
  return ` |${value.endsWith("\n") ? "" : "-"}\n${indentLines(value.trimEnd(), 2)}\n`;
}

/** Adds a new key at `path`, creating missing parent maps. `keyOrder` determines its position. */
export function addKey(
  text: string,
  path: YamlPath,
  value: Json,
  keyOrder: readonly string[],
): string {
  const depth = getEntriesOnPath(text, path).length;
  const parentPath = path.slice(0, depth);
  const key = String(path[depth]);
  const remainingPath = path.slice(depth + 1);
  const nestedValue = remainingPath.reduceRight<Json>(
    (innerValue, name) => ({ [name]: innerValue }),
    value,
  );
  const parentValue = getYamlValue(text, parentPath) ?? {};
  if (!isObject(parentValue))
    throw createNotEditableError(`${parentPath.join(".") || "The file"} is not a map.`);

  const mapNode = findYamlCollection(text, parentPath);
  const isInBlock = !findYamlEntry(text, parentPath)?.parent.flow;
  if (
    mapNode === undefined ||
    (isInBlock && /^\{\s*\}$/.test(text.slice(mapNode.range[0], mapNode.range[1])))
  ) {
    return applyYamlSplices(text, [replaceValue(text, parentPath, { [key]: nestedValue }, true)]);
  }
  const laterKeys = keyOrder.includes(key) ? keyOrder.slice(keyOrder.indexOf(key) + 1) : [];
  const entries = getYamlEntries(text, mapNode);
  const index =
    entries.find((entry) => laterKeys.includes(`${entry.key}`))?.index ?? entries.length;
  if (!mapNode.flow) {
    return applyYamlSplices(text, [
      addLines(text, mapNode, index, formatBlockPair(key, nestedValue, remainingPath.length > 0)),
    ]);
  }
  return wrapLongCollection(
    applyYamlSplices(
      text,
      addFlowMembers(text, mapNode, index, [formatFlowPair(key, nestedValue)]),
    ),
    parentPath,
  );
}

/** Converts the one-line collection at `path` to block style if it exceeds `MAX_LINE_WIDTH`. */
export function wrapLongCollection(text: string, path: YamlPath): string {
  const entry = findYamlEntry(text, path);
  if (entry === undefined || entry.parent.flow) return text;
  const isSingleLine = getNextLineStart(text, entry.start) > entry.end;
  if (!isSingleLine || getColumn(text, entry.end) <= MAX_LINE_WIDTH) return text;
  return applyYamlSplices(text, [replaceValue(text, path, getYamlValue(text, path) ?? null, true)]);
}
