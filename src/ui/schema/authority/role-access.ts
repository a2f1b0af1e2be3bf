import {
  getAuthority,
  listExportableNames,
  isUnconditional,
  getOrInsertComputed,
  type Authority,
  type Definitions,
  type Grant,
} from "../../../kernel-sim";

/** A role's access to an Action or a capability. */
export interface RoleAccess {
  readonly status: "allowed" | "conditional" | "denied" | "unexported";
  readonly isExported: boolean;
  /** Each required capability, with the role's grants for it. */
  readonly requirements: readonly {
    readonly capability: string;
    readonly grants: readonly Grant[];
  }[];
  readonly missingCapabilities: readonly string[];
}

const syntheticDefinitionsCache = new WeakMap<Definitions, Definitions>();

/**
 * Authority is computed per principal, so each role gets a synthetic principal of the same name.
 */
function getRoleAuthority(definitions: Definitions, role: string): Authority {
  const syntheticDefinitions = getOrInsertComputed(syntheticDefinitionsCache, definitions, () => ({
    ...definitions,
    principals: new Map(
      [...definitions.roles.keys()].map((name) => [name, { name, role: name, attrs: {} }]),
    ),
  }));
  return getAuthority(syntheticDefinitions, role);
}

/** `name` is an Action name, or a capability such as `Order.read`. */
export function getRoleAccess(definitions: Definitions, role: string, name: string): RoleAccess {
  const { exports, grants } = getRoleAuthority(definitions, role);
  const action = definitions.actions.get(name);
  const capabilities = action
    ? new Set([...action.caps, ...(action.versioned ? ["history.snapshot"] : [])])
    : [name];
  const requirements = [...capabilities].map((capability) => ({
    capability,
    grants: grants.get(capability) ?? [],
  }));
  const missingCapabilities = requirements
    .filter((requirement) => requirement.grants.length === 0)
    .map((requirement) => requirement.capability);
  const isConditional = requirements.some(
    (requirement) => !requirement.grants.every(isUnconditional),
  );
  const isExported = exports.has(name);
  const status = !isExported
    ? "unexported"
    : missingCapabilities.length > 0
      ? "denied"
      : isConditional
        ? "conditional"
        : "allowed";
  return { status, isExported, requirements, missingCapabilities };
}

/**
 * Returns the capabilities that `role` lacks for its exported Actions, and for the capabilities
 * that it exports by exact name.
 */
export function findMissingGrants(definitions: Definitions, role: string): string[] {
  const declaredExports = definitions.roles.get(role)?.exports;
  if (declaredExports === undefined) return [];
  const accessResults = listExportableNames(definitions)
    .filter((name) => definitions.actions.has(name) || declaredExports.includes(name))
    .map((name) => getRoleAccess(definitions, role, name));
  return [
    ...new Set(
      accessResults.flatMap(({ isExported, missingCapabilities }) =>
        isExported ? missingCapabilities : [],
      ),
    ),
  ];
}
