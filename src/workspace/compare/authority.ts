import {
  getOwnProperty,
  isJsonEqual,
  type Definitions,
  type Json,
  type Principal,
} from "../../kernel-sim";
import { compareAccess, compareNames, type AccessDifference } from "./access-differences";
import { formatCode } from "./attributes";
import { findRedefinedMembers } from "./redefined-members";
import { createNameMapping, IDENTITY_MAPPING } from "./renames";
import { NO_ACCESS, resolveRoles } from "./role-access";
import { EMPTY_VERSION, type ComparedVersion } from "./version";

export interface AuthorityChange {
  readonly type: "role" | "function" | "recipe" | "principal";
  readonly name: string;
  /** `changes` may widen authority, narrow it, or both. */
  readonly change: "gains" | "loses" | "changes";
  /** A capability or an exported Action. For a principal, also `role` or `attrs.NAME`. */
  readonly capability: string;
  /** One line that starts with `name`: "`clerk` gains `Order.delete`". */
  readonly message: string;
}

/**
 * Lists the differences in effective authority, with patterns expanded and renames followed.
 * @param before `undefined` for a first deployment.
 */
export function compareAuthority(
  before: ComparedVersion | undefined,
  after: ComparedVersion,
): AuthorityChange[] {
  const oldVersion = before ?? EMPTY_VERSION;
  const [oldDefinitions, newDefinitions] = [oldVersion.definitions, after.definitions];
  const mapping = createNameMapping(oldDefinitions, newDefinitions);
  const redefinedMembers = findRedefinedMembers(oldVersion, after, mapping);
  const oldRoles = resolveRoles(oldDefinitions, mapping);
  const newRoles = resolveRoles(newDefinitions, IDENTITY_MAPPING);

  const compareRoles = (oldRole = NO_ACCESS, newRole = NO_ACCESS): AccessDifference[] =>
    compareAccess(oldRole, newRole, redefinedMembers);
  const compareCaps = (oldCaps: readonly string[] = [], newCaps: readonly string[] = []) =>
    compareNames(oldCaps.map(mapping.mapCapability), newCaps);
  const comparePrincipals = (oldPrincipal?: Principal, newPrincipal?: Principal) => [
    ...compareRoleNames(oldPrincipal?.role, newPrincipal?.role),
    ...(oldPrincipal && newPrincipal ? compareAttrs(oldPrincipal, newPrincipal) : []),
    ...(oldPrincipal && newPrincipal && oldPrincipal.role !== newPrincipal.role
      ? compareRoles(oldRoles.get(oldPrincipal.role), newRoles.get(newPrincipal.role))
      : []),
  ];
  return [
    ...compareHolders("role", oldRoles, newRoles, compareRoles),
    ...compareHolders(
      "principal",
      oldDefinitions.principals,
      newDefinitions.principals,
      comparePrincipals,
    ),
    ...compareHolders(
      "function",
      oldDefinitions.functions,
      newDefinitions.functions,
      (oldFunction, newFunction) => compareCaps(oldFunction?.caps, newFunction?.caps),
    ),
    ...compareHolders(
      "recipe",
      getRecipeCaps(oldDefinitions),
      getRecipeCaps(newDefinitions),
      compareCaps,
    ),
  ];
}

function compareHolders<T>(
  type: AuthorityChange["type"],
  before: ReadonlyMap<string, T>,
  after: ReadonlyMap<string, T>,
  compareHolder: (oldHolder?: T, newHolder?: T) => AccessDifference[],
): AuthorityChange[] {
  return [...new Set([...after.keys(), ...before.keys()])].flatMap((name) =>
    compareHolder(before.get(name), after.get(name)).map(({ change, capability, predicate }) => ({
      type,
      name,
      change,
      capability,
      message: `${formatCode(name)} ${predicate}`,
    })),
  );
}

/** A recipe that no Action is bound to cannot run, so it has no authority. */
function getRecipeCaps({ actions }: Definitions): Map<string, readonly string[]> {
  return new Map(
    [...actions.values()].flatMap(({ body, caps }) =>
      "recipe" in body ? [[body.recipe, caps]] : [],
    ),
  );
}

/** A role is `undefined` if the principal does not exist in that version. */
function compareRoleNames(oldRole?: string, newRole?: string): AccessDifference[] {
  if (oldRole === newRole) return [];
  const capability = "role";
  if (oldRole !== undefined && newRole !== undefined) {
    const predicate = `moves from role ${formatCode(oldRole)} to ${formatCode(newRole)}`;
    return [{ change: "changes", capability, predicate }];
  }
  const change = oldRole === undefined ? "gains" : "loses";
  const predicate = `${change} the role ${formatCode(oldRole ?? newRole ?? "")}`;
  return [{ change, capability, predicate }];
}

function compareAttrs(before: Principal, after: Principal): AccessDifference[] {
  const formatValue = (value: Json): string => formatCode(JSON.stringify(value));
  return Object.keys({ ...before.attrs, ...after.attrs }).flatMap((name) => {
    // An expression reads a missing attribute as `null`.
    const oldValue = getOwnProperty(before.attrs, name) ?? null;
    const newValue = getOwnProperty(after.attrs, name) ?? null;
    if (isJsonEqual(oldValue, newValue)) return [];
    const capability = `attrs.${name}`;
    const predicate = `has ${formatCode(capability)} ${formatValue(newValue)}; previously ${formatValue(oldValue)}`;
    return [{ change: "changes", capability, predicate }];
  });
}
