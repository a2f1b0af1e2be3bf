import { isJsonEqual } from "../../kernel-sim";
import { formatCode, formatCodeList } from "./attributes";
import { filterReferencedMembers } from "./redefined-members";
import type { CapabilityAccess, GrantScope, RoleAccess } from "./role-access";

/** A change in authority, without its holder. */
export interface AccessDifference {
  readonly change: "gains" | "loses" | "changes";
  readonly capability: string;
  /** The message after the holder's name: "gains `Order.delete`". */
  readonly predicate: string;
}

/** Returns a gain for each name that only `after` has, and a loss for each that only `before` has. */
export function compareNames(
  before: Iterable<string>,
  after: Iterable<string>,
  formatName: (name: string) => string = formatCode,
): AccessDifference[] {
  return listSetDifferences(before, after).flatMap(([change, names]) =>
    names.map((name) => ({ change, capability: name, predicate: `${change} ${formatName(name)}` })),
  );
}

/** @param redefinedMembers The result of `findRedefinedMembers`. */
export function compareAccess(
  before: RoleAccess,
  after: RoleAccess,
  redefinedMembers: ReadonlySet<string>,
): AccessDifference[] {
  const formatGrant = (capability: string): string => {
    const { scopes = [], mock } =
      after.capabilities.get(capability) ?? before.capabilities.get(capability) ?? {};
    const conditions = scopes.some(isRestricted) ? ` ${formatScopes(scopes)}` : "";
    return `${formatCode(capability)}${conditions}${mock === undefined ? "" : ", mocked"}`;
  };
  return [
    ...compareNames(before.capabilities.keys(), after.capabilities.keys(), formatGrant),
    ...[...after.capabilities].flatMap(([capability, newAccess]) => {
      const oldAccess = before.capabilities.get(capability);
      if (oldAccess === undefined) return [];
      return [
        ...compareProps(capability, oldAccess, newAccess),
        ...compareScopes(capability, oldAccess, newAccess),
        ...compareMocks(capability, oldAccess, newAccess),
        ...findRedefinedConditions(capability, newAccess, redefinedMembers),
        ...(after.canReadAllData
          ? []
          : findRedefinedReads(capability, newAccess, redefinedMembers)),
      ];
    }),
    ...compareNames(before.exports, after.exports, (name) => `the export ${formatCode(name)}`),
    ...compareActionBodies(before, after),
  ];
}

function listSetDifferences(
  before: Iterable<string>,
  after: Iterable<string>,
): ["gains" | "loses", string[]][] {
  const [oldNames, newNames] = [new Set(before), new Set(after)];
  return [
    ["gains", [...newNames].filter((name) => !oldNames.has(name))],
    ["loses", [...oldNames].filter((name) => !newNames.has(name))],
  ];
}

function compareProps(
  capability: string,
  before: CapabilityAccess,
  after: CapabilityAccess,
): AccessDifference[] {
  return listSetDifferences(before.props, after.props)
    .filter(([, props]) => props.length > 0)
    .map(([change, props]) => ({
      change,
      capability,
      predicate: `${change} ${formatCode(capability)} of ${formatCodeList(props)}`,
    }));
}

/**
 * Compares the conditions on the props that both sides have. No `where` is assumed to imply another
 * one, so an edited condition is a change in an unknown direction.
 */
function compareScopes(
  capability: string,
  before: CapabilityAccess,
  after: CapabilityAccess,
): AccessDifference[] {
  const isCommonProp = (prop: string): boolean => before.props.has(prop) && after.props.has(prop);
  const isCovered = (scope: GrantScope, by: readonly GrantScope[]): boolean =>
    by.some(
      ({ where, props }) =>
        (where === undefined || where === scope.where) &&
        (props === undefined ||
          scope.props?.filter(isCommonProp).every((prop) => props.includes(prop))),
    );
  const isWider = after.scopes.some((scope) => !isCovered(scope, before.scopes));
  const isNarrower = before.scopes.some((scope) => !isCovered(scope, after.scopes));
  if (!isWider && !isNarrower) return [];
  const [change, verb] =
    isWider && isNarrower
      ? (["changes", "has other conditions on"] as const)
      : isWider
        ? (["gains", "gains more of"] as const)
        : (["loses", "loses part of"] as const);
  const scopes = `now ${formatScopes(after.scopes)}; previously ${formatScopes(before.scopes)}`;
  return [{ change, capability, predicate: `${verb} ${formatCode(capability)}: ${scopes}` }];
}

function compareMocks(
  capability: string,
  { mock: oldMock }: CapabilityAccess,
  { mock: newMock }: CapabilityAccess,
): AccessDifference[] {
  if (isJsonEqual(oldMock, newMock)) return [];
  const op = formatCode(capability);
  if (oldMock !== undefined && newMock !== undefined)
    return [{ change: "changes", capability, predicate: `has another mock of ${op}` }];
  const [change, verb] =
    newMock === undefined ? (["gains", "removed"] as const) : (["loses", "added"] as const);
  const predicate = `${change} live Calls of ${op}: the role's mock is ${verb}`;
  return [{ change, capability, predicate }];
}

/** A `where` can keep its text and change its meaning. */
function findRedefinedConditions(
  capability: string,
  { scopes }: CapabilityAccess,
  redefinedMembers: ReadonlySet<string>,
): AccessDifference[] {
  const conditions = scopes.map(({ where }) => where).join(" ");
  const members = filterReferencedMembers(conditions, redefinedMembers);
  if (members.length === 0) return [];
  const predicate = `has ${formatCode(capability)} under a condition that uses the redefined ${formatCodeList(members)}`;
  return [{ change: "changes", capability, predicate }];
}

/** A derived prop is computed from every object, so it can expose data that its reader lacks. */
function findRedefinedReads(
  capability: string,
  { props }: CapabilityAccess,
  redefinedMembers: ReadonlySet<string>,
): AccessDifference[] {
  const [kind, verb] = capability.split(".");
  const members = [...props]
    .map((prop) => `${kind}.${prop}`)
    .filter((member) => redefinedMembers.has(member));
  if (verb !== "read" || members.length === 0) return [];
  const predicate = `reads the redefined ${formatCodeList(members)}`;
  return [{ change: "changes", capability, predicate }];
}

/** An Action that is bound to another body changes authority though no grant or `caps` does. */
function compareActionBodies(before: RoleAccess, after: RoleAccess): AccessDifference[] {
  return [...after.actions].flatMap(([name, { body, caps }]) => {
    const oldAction = before.actions.get(name);
    if (oldAction === undefined || isJsonEqual(oldAction.body, body)) return [];
    return compareNames(
      oldAction.caps,
      caps,
      (capability) => `${formatCode(capability)} through Action ${formatCode(name)}`,
    );
  });
}

function isRestricted({ where, props }: GrantScope): boolean {
  return where !== undefined || props !== undefined;
}

function formatScopes(scopes: readonly GrantScope[]): string {
  const formatScope = ({ where, props }: GrantScope): string =>
    [
      props && `of ${formatCodeList(props) || "no props"}`,
      where !== undefined && `where ${formatCode(where)}`,
    ]
      .filter(Boolean)
      .join(" ") || "unconditional";
  return scopes.map(formatScope).join(", or ");
}
