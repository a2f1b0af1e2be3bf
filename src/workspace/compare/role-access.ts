import {
  getAuthority,
  isUnconditional,
  type Definitions,
  type Json,
  type Principal,
} from "../../kernel-sim";
import type { NameMapping } from "./renames";

/** One of the alternative grants of a capability. An absent key is no restriction. */
export interface GrantScope {
  readonly where?: string;
  readonly props?: readonly string[];
}

export interface CapabilityAccess {
  readonly scopes: readonly GrantScope[];
  /** The props that a read returns or an update changes, on at least some objects. */
  readonly props: ReadonlySet<string>;
  /** The role's own mock of an op. */
  readonly mock?: Json;
}

/** A role's effective authority, as the seam resolves it. */
export interface RoleAccess {
  readonly exports: ReadonlySet<string>;
  readonly capabilities: ReadonlyMap<string, CapabilityAccess>;
  /** The body of each exported Action, and the granted capabilities that it declares. */
  readonly actions: ReadonlyMap<string, { readonly body: Json; readonly caps: readonly string[] }>;
  readonly canReadAllData: boolean;
}

export const NO_ACCESS: RoleAccess = {
  exports: new Set(),
  capabilities: new Map(),
  actions: new Map(),
  canReadAllData: false,
};

/** Returns each role's access, with kinds and props renamed by `mapping`. */
export function resolveRoles(
  definitions: Definitions,
  { mapCapability, mapProp }: NameMapping,
): Map<string, RoleAccess> {
  // Authority is resolved for a principal, and a role may have none.
  const principals = new Map(
    Array.from(definitions.roles.keys(), (name): [string, Principal] => [
      name,
      { name, role: name, attrs: {} },
    ]),
  );
  const definitionsByRole = { ...definitions, principals };

  const resolveRole = (name: string): RoleAccess => {
    const { role, exports, grants } = getAuthority(definitionsByRole, name);
    const capabilities = Array.from(grants, ([capability, alternatives]) => {
      const [kindName = "", verb] = capability.split(".");
      const mapProps = (props: readonly string[]): string[] =>
        props.map((prop) => mapProp(kindName, prop));
      const kind = definitions.kinds.get(kindName);
      const allProps = [
        ...(kind && (verb === "read" || verb === "update") ? kind.props.keys() : []),
        ...(kind && verb === "read" ? kind.derived.keys() : []),
      ];
      const access: CapabilityAccess = {
        scopes: alternatives.map(({ where, props }) => ({
          where: where?.text.trim(),
          props: props && mapProps(props),
        })),
        props: new Set(mapProps(alternatives.flatMap(({ props }) => props ?? allProps))),
        mock: role.mocks.get(capability)?.value,
      };
      return [mapCapability(capability), access] as const;
    });
    const actions = [...definitions.actions]
      .filter(([actionName]) => exports.has(actionName))
      .map(([actionName, { body, caps }]) => {
        const grantedCaps = caps.filter((capability) => grants.has(capability));
        return [actionName, { body, caps: grantedCaps.map(mapCapability) }] as const;
      });
    return {
      exports: new Set(Array.from(exports, mapCapability)),
      capabilities: new Map(capabilities),
      actions: new Map(actions),
      canReadAllData: [...definitions.kinds.keys()].every((kind) =>
        grants.get(`${kind}.read`)?.some(isUnconditional),
      ),
    };
  };
  return new Map(Array.from(principals.keys(), (name) => [name, resolveRole(name)]));
}
