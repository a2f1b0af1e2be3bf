import type { Definitions, Kind } from "../schema/definitions";
import type { Row } from "./edit-set";

/** Returns the current kind for a kind `name` in an applied edit. */
export function findCurrentKind(
  { kinds }: Pick<Definitions, "kinds">,
  name: string,
): Kind | undefined {
  return kinds.get(name) ?? [...kinds.values()].find((kind) => kind.was.includes(name));
}

/**
 * Returns the current name for a prop `name` in an applied edit, or `undefined` if it was removed.
 */
export function findCurrentPropName(kind: Kind, name: string): string | undefined {
  if (kind.props.has(name)) return name;
  for (const [currentName, type] of kind.props) if (type.was?.includes(name)) return currentName;
  return undefined;
}

/** Returns a recorded `row` with current prop names, without removed props. */
export function renameRowProps(kind: Kind, row: Row | null): Row | null {
  if (row === null) return null;
  const renamedEntries = Object.entries(row).flatMap(([name, value]) => {
    const currentName = name === "id" ? name : findCurrentPropName(kind, name);
    return currentName === undefined ? [] : [[currentName, value] as const];
  });
  return Object.fromEntries(renamedEntries) as Row;
}
