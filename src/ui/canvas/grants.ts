import { getAuthority, OWNER_PRINCIPAL, type Grant } from "../../kernel-sim";
import { useRingside } from "../store";

const NO_GRANTS: ReadonlyMap<string, readonly Grant[]> = new Map();

/** Returns the selected principal's grants, by capability. */
export function useGrants(): ReadonlyMap<string, readonly Grant[]> {
  return useRingside(({ definitions, principal }) => {
    const isDeclared =
      principal === OWNER_PRINCIPAL ||
      definitions.roles.has(definitions.principals.get(principal)?.role ?? "");
    return isDeclared ? getAuthority(definitions, principal).grants : NO_GRANTS;
  });
}

/** Describes the `props` and `where` of `grants`, phrased to follow the word "only". */
export function describeConditions(grants: readonly Grant[]): string {
  const describeGrant = ({ where, props }: Grant): string =>
    [props && `for ${props.join(", ")}`, where && `where ${where.text}`].filter(Boolean).join(", ");
  return grants.map(describeGrant).join("; or ");
}
