import {
  isCollection,
  isMap,
  isNode,
  isScalar,
  type ParsedNode,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { parseYamlDocument, type YamlPath } from "./document";
import { getColumn, getLineStart, getNextLineStart, findMatchEnd, isFirstOnLine } from "./splice";

export type YamlCollection = YAMLMap.Parsed | YAMLSeq.Parsed;

/** The text offsets of one map pair or list item. */
export interface YamlEntry {
  readonly parent: YamlCollection;
  readonly index: number;
  readonly key: string | number;
  /** `null` if nothing follows the colon or the dash. */
  readonly node: ParsedNode | null;
  /** The offset of the key or dash; in a flow list, of the item's first character. */
  readonly start: number;
  readonly keyEnd: number;
  /** The offset after the colon or dash. */
  readonly indicatorEnd: number;
  /** The offset after the value's last character. */
  readonly end: number;
}

const COLON_PATTERN = /\s*:/y;
const entryCache = new WeakMap<YamlCollection, readonly YamlEntry[]>();

export function getYamlEntries(text: string, parent: YamlCollection): readonly YamlEntry[] {
  const entries =
    entryCache.get(parent) ??
    getEntryHeads(text, parent).map(({ value, ...head }, index) => {
      const node = value !== null && value.range[0] < value.range[1] ? value : null;
      return {
        ...head,
        parent,
        index,
        node,
        end: node === null ? head.indicatorEnd : getNodeEnd(text, node),
      };
    });
  entryCache.set(parent, entries);
  return entries;
}

type EntryHead = Pick<YamlEntry, "key" | "start" | "keyEnd" | "indicatorEnd"> & {
  value: ParsedNode | null;
};

function getEntryHeads(text: string, parent: YamlCollection): EntryHead[] {
  if (isMap(parent)) {
    return parent.items.map(({ key, value }) => {
      const [startOffset, keyEnd] = key.range;
      const name = String(isScalar(key) ? key.value : key);
      return {
        key: name,
        value,
        start: startOffset,
        keyEnd,
        indicatorEnd: findMatchEnd(COLON_PATTERN, text, keyEnd) ?? keyEnd,
      };
    });
  }
  const token = parent.srcToken;
  const dashTokens = (token?.type === "block-seq" ? token.items : [])
    .flatMap((item) => item.start)
    .filter((token) => token.type === "seq-item-ind");
  return parent.items.map((value, key) => {
    const dashOffset = dashTokens[key]?.offset;
    const startOffset = dashOffset ?? value.range[0];
    return {
      key,
      value,
      start: startOffset,
      keyEnd: startOffset,
      indicatorEnd: dashOffset === undefined ? startOffset : dashOffset + 1,
    };
  });
}

/**
 * Returns the offset after the node's last character. The parser's ranges also include trailing
 * blank lines and comments.
 */
export function getNodeEnd(text: string, node: ParsedNode): number {
  const lastEntry =
    isCollection(node) && !node.flow ? getYamlEntries(text, node).at(-1) : undefined;
  if (lastEntry !== undefined) return lastEntry.end;
  return node.range[0] + text.slice(node.range[0], node.range[1]).trimEnd().length;
}

/** Returns the entries for the longest prefix of `path` that exists. Does not follow aliases. */
export function getEntriesOnPath(text: string, path: YamlPath): YamlEntry[] {
  const pathEntries: YamlEntry[] = [];
  let node = parseYamlDocument(text).root;
  for (const key of path) {
    if (!isNode(node) || !isCollection(node)) break;
    const entries = getYamlEntries(text, node);
    const entry = isMap(node)
      ? entries.find((siblingEntry) => siblingEntry.key === `${key}`)
      : entries[+key];
    if (entry === undefined) break;
    pathEntries.push(entry);
    node = entry.node;
  }
  return pathEntries;
}

export function findYamlEntry(text: string, path: YamlPath): YamlEntry | undefined {
  return getEntriesOnPath(text, path)[path.length - 1];
}

export function findYamlCollection(text: string, path: YamlPath): YamlCollection | undefined {
  const node = path.length === 0 ? parseYamlDocument(text).root : findYamlEntry(text, path)?.node;
  return isCollection(node) ? (node as YamlCollection) : undefined;
}

const getCommentColumn = (line: string): number => /^ *(?=#)/.exec(line)?.[0].length ?? -1;

/** Returns the start offset of a block entry's lines, including the comment directly above it. */
export function getEntryBlockStart(text: string, entry: YamlEntry): number {
  if (!isFirstOnLine(text, entry.start)) return entry.start;
  const column = getColumn(text, entry.start);
  let startOffset = getLineStart(text, entry.start);
  while (
    startOffset > 0 &&
    getCommentColumn(text.slice(getLineStart(text, startOffset - 1), startOffset)) === column
  ) {
    startOffset = getLineStart(text, startOffset - 1);
  }
  return startOffset;
}

/** Returns the end offset of a block entry's lines, including the comments indented below it. */
export function getEntryBlockEnd(text: string, entry: YamlEntry): number {
  const column = getColumn(text, entry.start);
  let endOffset = getNextLineStart(text, entry.end);
  while (getCommentColumn(text.slice(endOffset, getNextLineStart(text, endOffset))) > column) {
    endOffset = getNextLineStart(text, endOffset);
  }
  return endOffset;
}
