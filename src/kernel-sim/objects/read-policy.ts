import { canReferenceProp, isUnconditional } from "../authority/authority";
import type { Grant } from "../schema/definitions";
import type { VersionedObject } from "../store/versioned-object";

/** Evaluates the `condition` of a grant with `object` as `self`. */
type GrantConditionTest = (
  condition: NonNullable<Grant["where"]>,
  object: VersionedObject,
) => boolean;

/** The objects and props of one kind that a set of read grants allows. */
export class ReadPolicy {
  /** Whether every object is readable. */
  readonly allowsAllObjects: boolean;
  /** Whether every prop of a readable object is readable. */
  readonly allowsAllProps: boolean;

  constructor(
    private readonly grants: readonly Grant[],
    private readonly isConditionMet: GrantConditionTest,
  ) {
    this.allowsAllObjects = grants.some((grant) => grant.where === undefined);
    this.allowsAllProps =
      grants.some(isUnconditional) || grants.every((grant) => grant.props === undefined);
  }

  canReadObject(object: VersionedObject): boolean {
    return (
      this.allowsAllObjects || this.grants.some((grant) => this.#isGrantSatisfied(grant, object))
    );
  }

  /** Whether `prop` is readable on at least some objects. */
  canReferenceProp(prop: string): boolean {
    return canReferenceProp(this.grants, prop);
  }

  /** Whether `prop` is readable on `object`, which must itself be readable. */
  canReadProp(object: VersionedObject, prop: string): boolean {
    if (this.allowsAllProps || prop === "id") return true;
    const grantsWithProp = this.grants.filter((grant) => canReferenceProp([grant], prop));
    return (
      grantsWithProp.length === this.grants.length ||
      grantsWithProp.some((grant) => this.#isGrantSatisfied(grant, object))
    );
  }

  canReadProps(object: VersionedObject, props: readonly string[]): boolean {
    return this.canReadObject(object) && props.every((prop) => this.canReadProp(object, prop));
  }

  #isGrantSatisfied({ where }: Grant, object: VersionedObject): boolean {
    return where === undefined || this.isConditionMet(where, object);
  }
}
