import type { Kind } from "../../kernel-sim";
import { IDENTITY_MAPPING, type NameMapping } from "./renames";
import { collectFunctionModules, type ComparedVersion } from "./version";

/**
 * Returns the derived props and links, as `Kind.name`, that both versions have but compute
 * differently, directly or through another one. Dependencies are matched by identifier, regardless
 * of kind, so the result can have false positives but no false negatives.
 */
export function findRedefinedMembers(
  before: ComparedVersion,
  after: ComparedVersion,
  mapping: NameMapping,
): Set<string> {
  const oldSources = getMemberSources(before, mapping);
  const redefinedMembers = new Set<string>();
  const unchangedMembers = new Map<string, Set<string>>();
  for (const [member, source] of getMemberSources(after, IDENTITY_MAPPING)) {
    if (oldSources.get(member) === source) unchangedMembers.set(member, listIdentifiers(source));
    else if (oldSources.has(member)) redefinedMembers.add(member);
  }
  for (const redefinedMember of redefinedMembers) {
    for (const [member, identifiers] of unchangedMembers)
      if (identifiers.has(getPropName(redefinedMember))) redefinedMembers.add(member);
  }
  return redefinedMembers;
}

/** Returns the `members` that the expression `text` may refer to. */
export function filterReferencedMembers(text: string, members: ReadonlySet<string>): string[] {
  const identifiers = listIdentifiers(text);
  return [...members].filter((member) => identifiers.has(getPropName(member)));
}

function getPropName(member: string): string {
  return member.slice(member.indexOf(".") + 1);
}

function listIdentifiers(text: string): Set<string> {
  return new Set(text.match(/\w+/g));
}

/** Returns the text that determines each member's value. It is empty for a stored prop. */
function getMemberSources(
  { definitions, files }: ComparedVersion,
  { mapKind, mapProp }: NameMapping,
): Map<string, string> {
  const getFunctionSource = (name: string): string => {
    const definition = definitions.functions.get(name);
    return definition ? [...collectFunctionModules(definition, files).values()].join("\n") : "";
  };
  const listSources = ({ name, props, derived, links }: Kind): (readonly [string, string])[] => [
    ...Array.from(props.keys(), (prop) => [mapProp(name, prop), ""] as const),
    ...Array.from(derived, ([prop, definition]) => {
      const source =
        "expr" in definition ? definition.expr.text.trim() : getFunctionSource(definition.function);
      return [prop, source] as const;
    }),
    ...Array.from(links, ([link, { kind, prop, inverse }]) => {
      const source = [mapKind(kind), mapProp(inverse ? kind : name, prop), inverse].join(" ");
      return [link, source] as const;
    }),
  ];
  return new Map(
    [...definitions.kinds.values()].flatMap((kind) =>
      listSources(kind).map(([member, source]) => [`${mapKind(kind.name)}.${member}`, source]),
    ),
  );
}
