import { Halt } from "../problem";
import type { Definitions, Grant } from "../schema/definitions";
import { isUnconditional, type Authority } from "./authority";
import { matchesCapabilityPattern } from "./capabilities";

const UNCONDITIONAL_GRANTS: readonly Grant[] = [{ allow: "*" }];

/** The capabilities that a Function, a recipe or a principal's direct access may request. */
export interface CapabilityDeclaration {
  /** The name of the declaring Function or recipe. If absent, `caps` is the principal's exports. */
  readonly ownerName?: string;
  readonly caps: ReadonlySet<string>;
}

/** The authority that an Act or a query runs with, and the host's capability ceiling. */
export interface Caller {
  readonly authority: Authority;
  readonly ceiling: readonly string[];
}

/**
 * The single point at which reads and privileged Actions are authorized: a capability must be
 * declared, granted and allowed by the ceiling. Workspace rules have no `caller`, and their
 * expressions also have no `declaration`.
 */
export class Seam {
  readonly #grantCache = new Map<string, readonly Grant[]>();

  constructor(
    readonly caller?: Caller,
    private readonly declaration?: CapabilityDeclaration,
  ) {}

  /**
   * Returns the grants of `capability`. Their `where` and `props` are not yet checked.
   * @throws {Halt} `denied` if `capability` is not declared, granted or allowed.
   */
  acquire(capability: string): readonly Grant[] {
    let matchingGrants = this.#grantCache.get(capability);
    if (matchingGrants === undefined)
      this.#grantCache.set(capability, (matchingGrants = this.#authorizeCapability(capability)));
    return matchingGrants;
  }

  /** Like `acquire`, but returns no grants instead of throwing. Used to decide what is visible. */
  tryAcquire(capability: string): readonly Grant[] {
    try {
      return this.acquire(capability);
    } catch (error) {
      if (error instanceof Halt) return [];
      throw error;
    }
  }

  #authorizeCapability(capability: string): readonly Grant[] {
    const { caller, declaration } = this;
    if (declaration !== undefined && !declaration.caps.has(capability)) {
      if (declaration.ownerName === undefined)
        throw createNotExportedError(capability, caller?.authority);
      throw new Halt("denied", {
        code: "capability-not-declared",
        capability,
        message: `${declaration.ownerName} uses ${capability}, but does not declare it.`,
        fix: `Add ${capability} to its caps in ringside.yaml.`,
      });
    }
    if (caller === undefined) return UNCONDITIONAL_GRANTS;

    const { principal, grants } = caller.authority;
    const matchingGrants = grants.get(capability);
    if (matchingGrants === undefined) {
      throw new Halt("denied", {
        code: "capability-not-granted",
        capability,
        message: `${principal.name} is not granted ${capability}.`,
        fix: `Run as another principal, or add it to the grants of the role ${principal.role}.`,
      });
    }
    if (!caller.ceiling.some((pattern) => matchesCapabilityPattern(pattern, capability))) {
      throw new Halt("denied", {
        code: "capability-not-allowed",
        capability,
        message: `This host does not allow ${capability}.`,
        fix: `Add \`${capability}\` to the host's capability ceiling.`,
      });
    }
    return matchingGrants;
  }
}

export function canReadAllKinds(caller: Caller, { kinds }: Definitions): boolean {
  const seam = new Seam(caller);
  return [...kinds.keys()].every((kind) => seam.tryAcquire(`${kind}.read`).some(isUnconditional));
}

export function createNotExportedError(name: string, authority: Authority | undefined): Halt {
  return new Halt("denied", {
    code: "not-exported",
    message: `${name} is not exported to ${authority?.principal.name}.`,
    fix: `Run as another principal, or add it to the exports of the role ${authority?.principal.role}.`,
  });
}
