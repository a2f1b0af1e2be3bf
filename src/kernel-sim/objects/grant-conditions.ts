import { isUnconditional } from "../authority/authority";
import { toJson, type Expression, type ExpressionValue } from "../expression";
import { Halt } from "../problem";
import type { Grant } from "../schema/definitions";
import { listChangedProps, type Row } from "../store/edit-set";
import { VersionedObject } from "../store/versioned-object";
import { evaluateRule, type EvaluationContext } from "./evaluation-context";

type Bindings = Record<string, ExpressionValue>;

/** The `where` and `props` conditions of the grants that authorize one write or Call. */
export class GrantConditions {
  constructor(
    private readonly context: EvaluationContext,
    private readonly capability: string,
    private readonly grants: readonly Grant[],
  ) {}

  /**
   * Throws unless a grant's `where` is true. `bindings` has `self` for a create or a delete, and
   * `input` for a Call.
   */
  assertSatisfied(bindings: Bindings, objectLabel: string): void {
    if (!this.grants.some((grant) => this.#isGrantSatisfied(grant, bindings)))
      throw this.#createDeniedError(objectLabel, this.grants, bindings);
  }

  /**
   * Calls `stageUpdate`, which turns `before` into `after` by setting `patchProps`, and throws
   * unless the grants cover that update.
   */
  authorizeUpdate(
    self: VersionedObject,
    { before, after, patchProps }: { before: Row; after: Row; patchProps: readonly string[] },
    stageUpdate: () => void,
  ): void {
    const modifiedProps = listChangedProps({ before, after });
    // Setting a hidden prop to its current value counts as a write, or it would confirm a guess.
    const isWritten = (prop: string): boolean =>
      modifiedProps.includes(prop) ||
      !this.context.getCallerReadPolicy(self.kind).canReadProps(self, [prop]);
    const unlistedPropsByGrant = new Map(
      this.grants.map((grant) => [
        grant,
        patchProps.filter((prop) => grant.props?.includes(prop) === false && isWritten(prop)),
      ]),
    );
    const coveringGrants = this.grants.filter(
      (grant) => unlistedPropsByGrant.get(grant)?.length === 0,
    );
    const selfGrants = coveringGrants.filter(
      (grant) => this.#findTransitionRule(grant) === undefined,
    );
    const wasSatisfiedBefore = selfGrants.some((grant) => this.#isGrantSatisfied(grant, { self }));
    stageUpdate();

    if (wasSatisfiedBefore && selfGrants.some((grant) => this.#isGrantSatisfied(grant, { self })))
      return;
    const transitionBindings = { self, before: new PreviousObjectState(self, before), after: self };
    const transitions = coveringGrants.flatMap((grant) => this.#findTransitionRule(grant) ?? []);
    if (
      transitions.some(
        (transition) => evaluateRule(this.context, transition, transitionBindings) === true,
      )
    )
      return;

    const objectLabel = `${self.kind} ${self.id}`;
    if (coveringGrants.length > 0)
      throw this.#createDeniedError(objectLabel, coveringGrants, transitionBindings);
    const [fewestUnlistedProps = []] = [...unlistedPropsByGrant.values()].sort(
      (a, b) => a.length - b.length,
    );
    throw this.#createDeniedError(
      `${fewestUnlistedProps.join(", ")} of ${objectLabel}`,
      this.grants,
      transitionBindings,
    );
  }

  #findTransitionRule({ where }: Grant): Expression | undefined {
    return where && this.context.rules.compileTransition(this.capability, where);
  }

  #isGrantSatisfied({ where }: Grant, bindings: Bindings): boolean {
    if (where === undefined) return true;
    return (
      evaluateRule(
        this.context,
        this.context.rules.compileGrant(this.capability, where),
        bindings,
      ) === true
    );
  }

  #createDeniedError(objectLabel: string, grants: readonly Grant[], bindings: Bindings): Halt {
    const { context, capability } = this;
    const { name, role } = context.caller.authority.principal;
    const messageTemplate = grants.find((grant) => grant.else !== undefined)?.else;
    return new Halt("denied", {
      code: "grant-does-not-cover",
      message: messageTemplate
        ? evaluateMessageTemplate(
            context,
            context.rules.compileGrant(capability, messageTemplate),
            bindings,
          )
        : `${name} is granted ${capability}, but not for ${objectLabel}.`,
      fix: `Run as another principal, or widen that grant in the role ${role}.`,
    });
  }
}

/** Returns the conditions to check, or `undefined` if `capability` is granted unconditionally. */
export function getGrantConditions(
  context: EvaluationContext,
  capability: string,
  grants: readonly Grant[],
): GrantConditions | undefined {
  return grants.some(isUnconditional)
    ? undefined
    : new GrantConditions(context, capability, grants);
}

/** Evaluates an `else` template to its message. */
export function evaluateMessageTemplate(
  context: EvaluationContext,
  template: Expression,
  bindings: Bindings,
): string {
  const message = toJson(
    evaluateRule(context, template, bindings),
    context.unrestrictedContext.objects,
    context.limits,
  );
  return typeof message === "string" ? message : JSON.stringify(message);
}

/**
 * An object's state before the current update. It is in no table, so staging does not change it.
 */
export class PreviousObjectState extends VersionedObject {
  constructor(
    readonly currentObject: VersionedObject,
    row: Row,
  ) {
    super(currentObject.kind, currentObject.id, currentObject.order, row, 0);
  }
}
