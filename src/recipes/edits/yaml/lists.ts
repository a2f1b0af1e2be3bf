import { isAlias, isMap, isSeq } from "yaml";
import { isList, isObject, type Json } from "../../../kernel-sim";
import { addLines, getEntryLines, removeLines, replaceLines } from "./block-style";
import { createNotEditableError, getYamlValue, type YamlPath } from "./document";
import {
  findYamlCollection,
  getYamlEntries,
  findYamlEntry,
  getEntriesOnPath,
  type YamlEntry,
} from "./entries";
import { addFlowMembers, extractComments, removeFlowMembers } from "./flow-style";
import { formatListItem, formatFlow } from "./render";
import { indentLines, createInsertion, applyYamlSplices, isFirstOnLine } from "./splice";
import { addKey, wrapLongCollection, replaceValue } from "./values";

/**
 * Returns the source of the list item at `path`, with its comments, as an unindented block item.
 */
export function getItemLines(text: string, path: YamlPath): string {
  const entry = findYamlEntry(text, path);
  if (entry === undefined) return `-${formatListItem(getYamlValue(text, path) ?? null)}`;
  if (!entry.parent.flow) return getEntryLines(text, entry);
  return `- ${text.slice(entry.start, entry.end).replace(/\n[ \t]*(?=\S)/g, "\n    ")}\n`;
}

/** Inserts `lines`, an unindented block list, into the list at `path`. */
export function addItemLines(text: string, path: YamlPath, index: number, lines: string): string {
  const source = ensureCollection(text, path, []);
  const listNode = findYamlCollection(source, path);
  const parentEntry = findYamlEntry(source, path);
  if (!isSeq(listNode)) throw createNotEditableError(`${path.join(".")} is not a list.`);
  if (!listNode.flow) return applyYamlSplices(source, [addLines(source, listNode, index, lines)]);

  const isEmptyList = /^\[\s*\]$/.test(source.slice(listNode.range[0], listNode.range[1]));
  if (isEmptyList && isMap(parentEntry?.parent) && !parentEntry.parent.flow) {
    return applyYamlSplices(source, [
      replaceLines(source, parentEntry, `\n${indentLines(lines, 2)}`),
    ]);
  }
  const items = getYamlValue(lines, []);
  const members = isList(items) ? items.map(formatFlow) : [];
  return applyYamlSplices(
    source,
    addFlowMembers(source, listNode, index, members, extractComments(lines)),
  );
}

/** Adds `value` to the list at `path`, in the style of the existing items. */
export function addItem(text: string, path: YamlPath, index: number, value: Json): string {
  const source = ensureCollection(text, path, []);
  const listNode = findYamlCollection(source, path);
  if (isSeq(listNode) && listNode.flow && (listNode.items.length > 0 || !isObject(value))) {
    return wrapLongCollection(
      applyYamlSplices(source, addFlowMembers(source, listNode, index, [formatFlow(value)])),
      path,
    );
  }
  const mapNodes = listNode?.items.filter((item) => isMap(item)) ?? [];
  const usesFlowStyle =
    isObject(value) && mapNodes.length > 0 && mapNodes.every((mapNode) => mapNode.flow);
  return addItemLines(
    source,
    path,
    index,
    usesFlowStyle ? `- ${formatFlow(value)}\n` : `-${formatListItem(value)}`,
  );
}

/** Removes `entryCount` consecutive entries from a list or a map, starting at `path`. */
export function removeEntries(text: string, path: YamlPath, entryCount = 1): string {
  if (getYamlValue(text, path) === undefined) return text;
  const source = expandAlias(text, path.slice(0, -1));
  const pathEntries = getEntriesOnPath(source, path);
  const firstEntry = pathEntries[path.length - 1];
  if (firstEntry === undefined)
    throw createNotEditableError(`${path.join(".")} cannot be removed.`);
  const lastEntry = getYamlEntries(source, firstEntry.parent)[
    firstEntry.index + entryCount - 1
  ] as YamlEntry;
  if (firstEntry.parent.flow)
    return applyYamlSplices(source, removeFlowMembers(source, firstEntry, lastEntry));

  const removalSplice = removeLines(source, firstEntry, lastEntry);
  if (entryCount < firstEntry.parent.items.length) return applyYamlSplices(source, [removalSplice]);
  const emptyCollection = isMap(firstEntry.parent) ? "{}" : "[]";
  const parentEntry = pathEntries.at(-2);
  if (parentEntry === undefined)
    return applyYamlSplices(source, [{ ...removalSplice, insert: `${emptyCollection}\n` }]);
  if (!isFirstOnLine(source, firstEntry.start))
    return applyYamlSplices(source, [{ ...removalSplice, insert: emptyCollection }]);
  return applyYamlSplices(source, [
    createInsertion(parentEntry.indicatorEnd, ` ${emptyCollection}`),
    removalSplice,
  ]);
}

function ensureCollection(text: string, path: YamlPath, emptyCollection: Json): string {
  const source = expandAlias(text, path);
  const value = getYamlValue(source, path);
  if (value === undefined) return addKey(source, path, emptyCollection, []);
  return value === null
    ? applyYamlSplices(source, [replaceValue(source, path, emptyCollection)])
    : source;
}

/**
 * Replaces an alias on `path` with its value, so that an edit below it does not affect the anchor.
 */
export function expandAlias(text: string, path: YamlPath): string {
  const pathEntries = getEntriesOnPath(text, path);
  if (!isAlias(pathEntries.at(-1)?.node)) return text;
  const aliasPath = path.slice(0, pathEntries.length);
  return applyYamlSplices(text, [
    replaceValue(text, aliasPath, getYamlValue(text, aliasPath) ?? null),
  ]);
}
