import { isMap, isScalar, isSeq, type Pair, type ParsedNode, type YAMLMap } from "yaml";
import type { SourceLocation } from "../../kernel-sim";
import type { SourceLocator } from "../../kernel-sim/grammar";

type ParsedPair = Pair<ParsedNode, ParsedNode | null>;

const pairIndexes = new WeakMap<YAMLMap.Parsed, Map<unknown, ParsedPair>>();

function findPair(mapNode: YAMLMap.Parsed, key: string | number): ParsedPair | undefined {
  let index = pairIndexes.get(mapNode);
  if (index === undefined) {
    index = new Map(mapNode.items.map((pair) => [isScalar(pair.key) && pair.key.value, pair]));
    pairIndexes.set(mapNode, index);
  }
  return index.get(String(key));
}

export function createLocator(
  rootNode: ParsedNode | null,
  text: string,
  getLocation: (startOffset: number, endOffset?: number) => SourceLocation,
): SourceLocator {
  const getNodeLocation = (node: ParsedNode | null | undefined): SourceLocation => {
    if (!node) return getLocation(0);
    const [startOffset, endOffset] = node.range;
    // Limit a collection to its first line: a marker on the entire block would hide those inside
    // it.
    const lineEnd = isScalar(node) ? -1 : text.indexOf("\n", startOffset);
    return getLocation(startOffset, lineEnd < 0 ? endOffset : Math.min(endOffset, lineEnd));
  };

  return (path, entryPart = "value") => {
    let node = rootNode;
    let key: ParsedNode | undefined;
    for (const segment of path) {
      const pair = isMap(node) ? findPair(node, segment) : undefined;
      const item = isSeq(node) ? node.items[Number(segment)] : undefined;
      if (pair === undefined && item === undefined)
        return getNodeLocation(isScalar(node) ? node : (key ?? node));
      key = pair?.key;
      node = item ?? pair?.value ?? null;
    }
    if (entryPart === "text" && isScalar(node)) {
      const startOffset = findTextStart(text, node.range[0]);
      const rawText = text.slice(startOffset, node.range[1]);
      return {
        ...getLocation(startOffset),
        ...(!rawText.startsWith(String(node.value)) && { rawText }),
      };
    }
    if (entryPart === "whole" && node) return getLocation(node.range[0], node.range[1]);
    const isEmpty = node === null || node.range[0] === node.range[1];
    return getNodeLocation(entryPart === "key" || isEmpty ? (key ?? node) : node);
  };
}

/** Skips a scalar's opening quote, or the header and first indent of a block scalar. */
function findTextStart(text: string, startOffset: number): number {
  const prefixPattern = /["']|[|>].*\s*/y;
  prefixPattern.lastIndex = startOffset;
  return prefixPattern.test(text) ? prefixPattern.lastIndex : startOffset;
}
