import { isPair, isScalar, isSeq, visit } from "yaml";
import { parseYaml } from "../../../kernel-sim/grammar";

export type CursorPath = readonly (string | number)[];

/** The location of the word being typed: a key of the map at `path`, or the value at `path`. */
export interface YamlCursor {
  readonly path: CursorPath;
  readonly isKey: boolean;
  /** The keys of the enclosing map. */
  readonly siblings: readonly string[];
}

const CURSOR_PLACEHOLDER = "RingsideCursor";

/** Locates the word from `startOffset` to `endOffset` in `text`, which may be incomplete YAML. */
export function findYamlCursor(
  text: string,
  startOffset: number,
  endOffset: number,
): YamlCursor | undefined {
  const [precedingText, followingText] = [text.slice(0, startOffset), text.slice(endOffset)];
  const isAloneOnLine =
    /^[\s-]*$/.test(precedingText.slice(precedingText.lastIndexOf("\n") + 1)) &&
    /^ *(\r?\n|$)/.test(followingText);
  let cursor: YamlCursor | undefined;
  visit(
    parseYaml(precedingText + CURSOR_PLACEHOLDER + (isAloneOnLine ? ":" : "") + followingText),
    {
      Scalar(role, node, ancestors) {
        if (node.value !== CURSOR_PLACEHOLDER) return undefined;
        const nodePath = [...ancestors, node];
        const path = nodePath.flatMap((chainNode, depth): CursorPath => {
          if (isSeq(chainNode)) return [chainNode.items.indexOf(nodePath[depth + 1])];
          return isPair(chainNode) && chainNode.key !== node ? [getPairKey(chainNode)] : [];
        });
        const mapNode = ancestors.at(-2);
        const siblingKeys = mapNode && "items" in mapNode ? mapNode.items.map(getPairKey) : [];
        cursor = { path, isKey: role === "key", siblings: siblingKeys };
        return visit.BREAK;
      },
    },
  );
  return cursor;
}

const getPairKey = (pair: unknown): string =>
  isPair(pair) && isScalar(pair.key) ? String(pair.key.value) : "";
