import type { Definitions, Kind } from "../../../kernel-sim";
import { findUnusedName } from "../../../recipes/edits";
import { toPluralName } from "../../../workspace/import";
import { lowercaseFirstLetter } from "../../canvas/fields";

export function getMemberNames(kind: Kind | undefined): string[] {
  return kind ? ["id", ...kind.props.keys(), ...kind.derived.keys(), ...kind.links.keys()] : [];
}

/** Returns unused `as` and `inverse` names for the ref `prop` from `kind` to `target`. */
export function suggestLinkNames(
  kind: Kind,
  prop: string,
  target: string,
  kinds: Definitions["kinds"],
): { as: string; inverse: string } {
  const stem = /^(.+)I[dD]$/.exec(prop)?.[1] ?? lowercaseFirstLetter(target);
  return {
    as: findUnusedName(stem, [prop, ...getMemberNames(kind)]),
    inverse: findUnusedName(toPluralName(kind.name), getMemberNames(kinds.get(target))),
  };
}
