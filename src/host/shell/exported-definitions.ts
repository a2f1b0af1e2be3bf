import {
  getAuthority,
  canReferenceProp,
  KIND_VERBS,
  filterMap,
  restrictKindToReadable,
  getOrInsertComputed,
  type Authority,
  type Definitions,
  type Kind,
} from "../../kernel-sim";
import {
  buildShellScope,
  type ExposedKind,
  type ExportedDefinitions,
  type ShellScope,
} from "../../languages/typescript";

const scopeCache = new WeakMap<Authority, ShellScope>();

export function getShellScope(definitions: Definitions, principal: string): ShellScope {
  return getOrInsertComputed(scopeCache, getAuthority(definitions, principal), () =>
    buildShellScope(buildExportedDefinitions(definitions, principal)),
  );
}

/** Returns the part of the workspace that `principal` can name through its exports. */
export function buildExportedDefinitions(
  definitions: Definitions,
  principal: string,
): ExportedDefinitions {
  const authority = getAuthority(definitions, principal);
  const { exports } = authority;
  const kinds = [...definitions.kinds.values()]
    .filter(({ name }) => KIND_VERBS.some((verb) => exports.has(`${name}.${verb}`)))
    .map((kind) => [kind.name, buildExposedKind(kind, authority)] as const);
  return {
    capabilities: exports,
    actions: [...definitions.actions.values()].filter(({ name }) => exports.has(name)),
    kinds: new Map(kinds),
    drivers: definitions.drivers,
    ops: filterMap(definitions.ops, (name) => exports.has(name)),
  };
}

function buildExposedKind(kind: Kind, { exports, grants }: Authority): ExposedKind {
  // Code that uses an exported but ungranted capability compiles, so that the seam reports the
  // missing grant.
  const canAccessProp = (capability: string, prop: string): boolean =>
    exports.has(capability) &&
    canReferenceProp(grants.get(capability) ?? [{ allow: capability }], prop);
  const isWritable = (prop: string): boolean =>
    ["read", "create", "update"].some((verb) => canAccessProp(`${kind.name}.${verb}`, prop));
  return {
    ...restrictKindToReadable(kind, (name, prop) => canAccessProp(`${name}.read`, prop)),
    writableProps: filterMap(kind.props, isWritable),
  };
}
