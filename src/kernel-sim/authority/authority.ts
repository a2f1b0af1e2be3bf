import type { JsonObject } from "../json";
import { Halt, suggestName } from "../problem";
import { getOrInsertComputed } from "../get-or-insert-computed";
import type { Definitions, Grant, Kind, Role } from "../schema/definitions";
import { listCapabilities, expandPatterns, listExportableNames } from "./capabilities";

export const OWNER_PRINCIPAL = "owner";

const OWNER_ROLE: Role = {
  name: OWNER_PRINCIPAL,
  exports: ["*"],
  grants: [{ allow: "*" }],
  mocks: new Map(),
};

/** One principal's exports and grants. */
export interface Authority {
  /** The value of `principal` in expressions and of `sys.whoami()`. */
  readonly principal: { readonly name: string; readonly role: string; readonly attrs: JsonObject };
  readonly role: Role;
  /** Action names and capabilities. */
  readonly exports: ReadonlySet<string>;
  /** The grants of each capability. They are alternatives: any one of them suffices. */
  readonly grants: ReadonlyMap<string, readonly Grant[]>;
}

const authorityCache = new WeakMap<Definitions, Map<string, Authority>>();

export function getAuthority(definitions: Definitions, principalName: string): Authority {
  const authoritiesByPrincipal = getOrInsertComputed(authorityCache, definitions, () => new Map());
  return getOrInsertComputed(authoritiesByPrincipal, principalName, () =>
    resolveAuthority(definitions, principalName),
  );
}

export function isUnconditional(grant: Grant): boolean {
  return grant.where === undefined && grant.props === undefined;
}

/** Whether the read `grants` allow the stored or derived `prop` on at least some objects. */
export function canReferenceProp(grants: readonly Grant[], prop: string): boolean {
  return grants.some((grant) => prop === "id" || (grant.props?.includes(prop) ?? true));
}

/** Returns `kind` with only the props, derived props and links that `canReadProp` allows. */
export function restrictKindToReadable(
  kind: Kind,
  canReadProp: (kind: string, prop: string) => boolean,
): Kind {
  const canReadOwnProp = (prop: string): boolean => canReadProp(kind.name, prop);
  return {
    ...kind,
    props: filterMap(kind.props, canReadOwnProp),
    derived: filterMap(kind.derived, canReadOwnProp),
    links: filterMap(kind.links, (_, { kind: targetKind, prop, inverse }) =>
      inverse
        ? canReadOwnProp("id") && canReadProp(targetKind, prop)
        : canReadOwnProp(prop) && canReadProp(targetKind, "id"),
    ),
  };
}

export function filterMap<T>(
  valuesByName: ReadonlyMap<string, T>,
  predicate: (name: string, value: T) => boolean,
): Map<string, T> {
  return new Map([...valuesByName].filter(([name, value]) => predicate(name, value)));
}

function resolveAuthority(definitions: Definitions, name: string): Authority {
  const principal = definitions.principals.get(name);
  const role =
    name === OWNER_PRINCIPAL ? OWNER_ROLE : principal && definitions.roles.get(principal.role);
  if (role === undefined) {
    throw new Halt("invalid", {
      code: "unknown-principal",
      message: `There is no principal ${name}.`,
      fix: suggestName(name, [OWNER_PRINCIPAL, ...definitions.principals.keys()]),
    });
  }
  const capabilities = listCapabilities(definitions);
  const matchingGrants = new Map<string, Grant[]>();
  for (const grant of role.grants) {
    for (const capability of expandPatterns([grant.allow], capabilities))
      getOrInsertComputed(matchingGrants, capability, () => []).push(grant);
  }
  const grants = new Map(
    Array.from(matchingGrants, ([capability, capabilityGrants]) => [
      capability,
      selectEffectiveGrants(capabilityGrants),
    ]),
  );
  return {
    principal: { name, role: role.name, attrs: principal?.attrs ?? {} },
    role,
    exports: new Set(expandPatterns(role.exports, listExportableNames(definitions))),
    grants,
  };
}

/** Conditional grants override unconditional ones, so that one grant can narrow `*.read`. */
function selectEffectiveGrants(matchingGrants: readonly Grant[]): readonly Grant[] {
  const conditionalGrants = matchingGrants.filter((grant) => !isUnconditional(grant));
  return conditionalGrants.length > 0 ? conditionalGrants : matchingGrants.slice(0, 1);
}
