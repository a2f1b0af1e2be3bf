import type { Json } from "../kernel-sim";
import type { Bindings, StoredName } from "./dataset";

/** The kinds of a version, or the props of one kind. */
export interface Declarations {
  readonly schemaKey: string;
  readonly names: readonly { name: string; was?: readonly string[]; default?: Json }[];
  readonly dropped: readonly string[];
}

export interface NameMatch<Stored> {
  readonly storedName: StoredName;
  /** Absent for a declaration that is new. */
  readonly source?: Stored;
}

const MAX_BINDINGS = 100;

/**
 * Pairs each declaration with the stored item that it continues. The unpaired stored items follow as
 * hidden. Declarations that were deployed before get the same items again, so a rollback is exact.
 */
export function matchNames<Stored extends StoredName>(
  storedItems: readonly Stored[],
  bindings: Bindings,
  declarations: Declarations,
): { matches: NameMatch<Stored>[]; bindings: Bindings } {
  const { schemaKey, names } = declarations;
  const [, boundIds] = bindings.find(([key]) => key === schemaKey) ?? [];
  const sources =
    boundIds?.map((boundId) => storedItems.find(({ id }) => id === boundId)) ??
    findSourcesByName(storedItems, declarations);

  let nextId = storedItems.length;
  const declaredMatches = names.map((declared, index): NameMatch<Stored> => {
    const source = sources[index];
    const { name, default: defaultValue } = declared;
    const aliases = listNames(source).filter((alias) => alias !== name);
    return {
      source,
      storedName: { id: source?.id ?? nextId++, name, aliases, default: defaultValue },
    };
  });
  const hiddenMatches = storedItems
    .filter((stored) => !sources.includes(stored))
    .map((source): NameMatch<Stored> => {
      const { id, default: defaultValue } = source;
      const isNameTaken = names.some(({ name }) => name === source.name);
      const name = isNameTaken ? `${source.name}#${id}` : source.name;
      const aliases = listNames(source).filter((alias) => alias !== name);
      return { source, storedName: { id, name, aliases, default: defaultValue, hidden: true } };
    });
  const binding = [schemaKey, declaredMatches.map(({ storedName }) => storedName.id)] as const;
  return {
    matches: [...declaredMatches, ...hiddenMatches],
    bindings: [...bindings.filter(([key]) => key !== schemaKey), binding].slice(-MAX_BINDINGS),
  };
}

function listNames(stored: StoredName | undefined): string[] {
  return stored ? [...stored.aliases, stored.name] : [];
}

/**
 * A declaration continues the item of the same name, one that its `was` lists, or one that had its
 * name before, as when a rename is undone. Visible items have priority.
 */
function findSourcesByName<Stored extends StoredName>(
  storedItems: readonly Stored[],
  { names, dropped }: Declarations,
): (Stored | undefined)[] {
  const matchers: ((stored: Stored, declared: Declarations["names"][number]) => boolean)[] = [
    (stored, { name }) => stored.name === name,
    (stored, { was = [] }) => was.includes(stored.name),
    (stored, { name, was = [] }) =>
      !dropped.includes(stored.name) &&
      stored.aliases.some((alias) => alias === name || was.includes(alias)),
  ];
  const unpairedItems = new Set(storedItems);
  const sources: (Stored | undefined)[] = [];
  for (const hidden of [undefined, true]) {
    for (const isMatch of matchers) {
      names.forEach((declared, index) => {
        const source = (sources[index] ??= [...unpairedItems].find(
          (stored) => stored.hidden === hidden && isMatch(stored, declared),
        ));
        if (source) unpairedItems.delete(source);
      });
    }
  }
  return sources;
}
