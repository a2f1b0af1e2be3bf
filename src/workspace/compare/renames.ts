import type { Definitions } from "../../kernel-sim";

interface Renamable {
  readonly was?: readonly string[];
}

/** Maps the names of the version before to those of the version after. */
export interface NameMapping {
  readonly mapKind: (kind: string) => string;
  /** `kind` is the kind's name before. */
  readonly mapProp: (kind: string, prop: string) => string;
  /** Also accepts a pattern or an Action's name. */
  readonly mapCapability: (capability: string) => string;
}

/** The mapping for names that are already those of the version after. */
export const IDENTITY_MAPPING: NameMapping = {
  mapKind: (kind) => kind,
  mapProp: (_, prop) => prop,
  mapCapability: (capability) => capability,
};

/**
 * Returns the name in `after` of each renamed declaration, by its name in `before`. Either side can
 * have the `was`: a rollback returns to a version that does not know the later name.
 */
export function findRenames(
  before: ReadonlyMap<string, Renamable>,
  after: ReadonlyMap<string, Renamable>,
): Map<string, string> {
  const newNames = new Map<string, string>();
  const addedDeclarations = new Map([...after].filter(([name]) => !before.has(name)));
  for (const [oldName, { was: earlierNames = [] }] of before) {
    if (after.has(oldName)) continue;
    const aliases = new Set([oldName, ...earlierNames]);
    const [newName] =
      [...addedDeclarations].find(([name, { was = [] }]) =>
        [name, ...was].some((alias) => aliases.has(alias)),
      ) ?? [];
    if (newName === undefined) continue;
    newNames.set(oldName, newName);
    addedDeclarations.delete(newName);
  }
  return newNames;
}

export function createNameMapping(before: Definitions, after: Definitions): NameMapping {
  const kindRenames = findRenames(before.kinds, after.kinds);
  const mapKind = (kind: string): string => kindRenames.get(kind) ?? kind;
  const propRenamesByKind = new Map(
    Array.from(before.kinds, ([name, { props }]) => [
      name,
      findRenames(props, after.kinds.get(mapKind(name))?.props ?? new Map()),
    ]),
  );
  return {
    mapKind,
    mapProp: (kind, prop) => propRenamesByKind.get(kind)?.get(prop) ?? prop,
    mapCapability: (capability) => capability.replace(/^[^.]+(?=\.)/, mapKind),
  };
}
