import { getOrInsertComputed } from "../get-or-insert-computed";
import type { Definitions } from "../schema/definitions";

export const KIND_VERBS = ["read", "create", "update", "delete"] as const;

/** Returns every capability in a workspace. */
export function listCapabilities({ kinds, ops }: Pick<Definitions, "kinds" | "ops">): string[] {
  const kindCapabilities = [...kinds.keys()].flatMap((kind) =>
    KIND_VERBS.map((verb) => `${kind}.${verb}`),
  );
  return [...kindCapabilities, ...ops.keys(), "history.snapshot", "history.revert"];
}

/** Returns the names that a role's `exports` can list. */
export function listExportableNames(definitions: Definitions): string[] {
  return [...definitions.actions.keys(), ...listCapabilities(definitions)];
}

/** Returns the patterns that match `name`, such as `Order.read`, `Order.*`, `*.read` and `*`. */
function listMatchingPatterns(name: string): string[] {
  const [prefix, verb] = name.split(".");
  return verb === undefined ? [name, "*"] : [name, `${prefix}.*`, `*.${verb}`, "*"];
}

export function matchesCapabilityPattern(pattern: string, name: string): boolean {
  return pattern === "*" || listMatchingPatterns(name).includes(pattern);
}

const patternIndexCache = new WeakMap<readonly string[], Map<string, number[]>>();

/**
 * Returns the `names` that match any of `patterns`, in the order of `names`. An index is cached for
 * each `names` array.
 */
export function expandPatterns(patterns: readonly string[], names: readonly string[]): string[] {
  const patternIndex = getOrInsertComputed(patternIndexCache, names, () => {
    const indexesByPattern = new Map<string, number[]>();
    for (const [nameIndex, name] of names.entries()) {
      for (const pattern of listMatchingPatterns(name))
        getOrInsertComputed(indexesByPattern, pattern, () => []).push(nameIndex);
    }
    return indexesByPattern;
  });
  const matchedIndexes = new Set(patterns.flatMap((pattern) => patternIndex.get(pattern) ?? []));
  return [...matchedIndexes].sort((a, b) => a - b).map((nameIndex) => names[nameIndex] as string);
}
