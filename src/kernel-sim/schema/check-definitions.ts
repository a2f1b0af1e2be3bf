import { listCapabilities, expandPatterns, listExportableNames } from "../authority/capabilities";
import type { Expression } from "../expression";
import { suggestName, type SourceLocation, type Problem } from "../problem";
import type {
  Definitions,
  Grant,
  Kind,
  Role,
  ExpressionSource,
  Template,
  Validation,
} from "./definitions";
import { RuleCompiler } from "./rule-compiler";

/** Checks every expression in the manifest, and every name and pattern in its roles. */
export function checkDefinitions(definitions: Definitions): Problem[] {
  const ruleCompiler = RuleCompiler.getInstance(definitions);
  const { kinds, actions, ops, roles } = definitions;
  const names = {
    capabilities: listCapabilities(definitions),
    exportable: listExportableNames(definitions),
  };
  const problems = [
    ...[...kinds.values()].flatMap((kind) => [
      ...checkDerivedProps(kind, ruleCompiler),
      ...checkValidations(kind.validate, (source) => ruleCompiler.compileInvariant(kind, source)),
    ]),
    ...[...actions.values()].flatMap((action) =>
      checkValidations(action.validate, (source) => ruleCompiler.compileValidation(action, source)),
    ),
    ...[...ops.values()].flatMap((op) => [
      ...(op.mock ? ruleCompiler.compileMock(op, op.mock).problems : []),
      ...(op.mockError ? ruleCompiler.compileMockError(op, op.mockError).problems : []),
    ]),
    ...[...roles.values()].flatMap((role) => checkRole(role, definitions, names)),
  ];
  // A grant with a pattern is checked once per capability, so remove duplicate problems.
  return [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()];
}

/**
 * Reports mocks that do not match their op's output type. These are not fatal, as the op may run
 * live.
 */
export function checkMocks(definitions: Definitions): Problem[] {
  const roles = [...definitions.roles.values()];
  return [...definitions.ops.values()].flatMap((op) =>
    [op.mock, ...roles.map((role) => role.mocks.get(op.name))].flatMap((mock) =>
      mock ? RuleCompiler.getInstance(definitions).checkMockOutput(op, mock) : [],
    ),
  );
}

export function checkCapabilityPattern(
  pattern: string,
  names: readonly string[],
  location?: SourceLocation,
): Problem[] {
  if (expandPatterns([pattern], names).length > 0) return [];
  const message = `${pattern} matches nothing in this workspace.`;
  return [{ code: "unknown-capability", message, fix: suggestName(pattern, names), ...location }];
}

function checkValidations(
  validations: readonly Validation[],
  compileRule: (source: ExpressionSource | Template) => Expression,
): Problem[] {
  const expressionSources = validations.flatMap((validation) =>
    "require" in validation ? [validation.require, validation.else] : [],
  );
  return expressionSources.flatMap((source) => (source ? compileRule(source).problems : []));
}

function checkDerivedProps(kind: Kind, ruleCompiler: RuleCompiler): Problem[] {
  const problems: Problem[] = [];
  const selfDependencies = new Map<string, string[]>();
  for (const derivedProp of kind.derived.values()) {
    if (!("expr" in derivedProp)) continue;
    const { problems: expressionProblems, reads } = ruleCompiler.compileDerivedProp(
      kind,
      derivedProp.expr,
      derivedProp.type,
    );
    problems.push(...expressionProblems);
    selfDependencies.set(
      derivedProp.name,
      reads.flatMap((memberRead) => (memberRead.isOnSelf && memberRead.member) || []),
    );
  }

  // A cycle through other objects depends on the data, so it is detected at read time.
  const visitedProps = new Set<string>();
  const visitProp = (name: string, path: readonly string[]): void => {
    if (path.includes(name)) {
      const cycle = [...path.slice(path.indexOf(name)), name].map(
        (propName) => `${kind.name}.${propName}`,
      );
      problems.push({ ...createDerivedCycleProblem(cycle), ...kind.derived.get(name)?.location });
    } else if (!visitedProps.has(name)) {
      for (const dependency of new Set(selfDependencies.get(name)))
        visitProp(dependency, [...path, name]);
      visitedProps.add(name);
    }
  };
  for (const name of selfDependencies.keys()) visitProp(name, []);
  return problems;
}

export function createDerivedCycleProblem(cycle: readonly string[]): Problem {
  return {
    code: "derived-cycle",
    message: `A derived prop depends on itself: ${cycle.join(" → ")}.`,
    fix: "Compute one of these derived props from stored props.",
  };
}

function checkRole(
  role: Role,
  definitions: Definitions,
  names: Record<"capabilities" | "exportable", readonly string[]>,
): Problem[] {
  const { ops } = definitions;
  return [
    ...role.exports.flatMap((name) =>
      checkCapabilityPattern(name, names.exportable, role.location),
    ),
    ...role.grants.flatMap((grant) =>
      checkGrant(grant, grant.location ?? role.location, definitions, names.capabilities),
    ),
    ...[...role.mocks].flatMap(([name, mock]) => {
      const op = ops.get(name);
      if (op !== undefined)
        return RuleCompiler.getInstance(definitions).compileMock(op, mock).problems;
      const message = `Role ${role.name} mocks ${name}, which is not a driver op.`;
      return {
        code: "unknown-name",
        message,
        fix: suggestName(name, ops.keys()),
        ...mock.location,
      };
    }),
  ];
}

function checkGrant(
  grant: Grant,
  location: SourceLocation | undefined,
  definitions: Definitions,
  capabilities: readonly string[],
): Problem[] {
  const ruleCompiler = RuleCompiler.getInstance(definitions);
  const { where, props, else: messageTemplate } = grant;
  return [
    ...checkCapabilityPattern(grant.allow, capabilities, location),
    ...expandPatterns([grant.allow], capabilities).flatMap((capability) => [
      ...(where
        ? (
            ruleCompiler.compileTransition(capability, where) ??
            ruleCompiler.compileGrant(capability, where)
          ).problems
        : []),
      ...(messageTemplate ? ruleCompiler.compileGrant(capability, messageTemplate).problems : []),
      ...(props ? checkGrantProps(capability, props, definitions) : []).map((problem) => ({
        ...problem,
        ...location,
      })),
    ]),
  ];
}

function checkGrantProps(
  capability: string,
  props: readonly string[],
  { kinds }: Definitions,
): Problem[] {
  const [name = "", operation] = capability.split(".");
  const kind = kinds.get(name);
  if (kind === undefined || (operation !== "read" && operation !== "update")) {
    const message = `\`props\` is valid only in read and update grants, not for ${capability}.`;
    return [{ code: "misplaced-props", message, fix: "Remove `props` from this grant." }];
  }
  const knownProps = [
    "id",
    ...kind.props.keys(),
    ...(operation === "read" ? kind.derived.keys() : []),
  ];
  return props
    .filter((prop) => !knownProps.includes(prop))
    .map((prop) => ({
      code: "unknown-name",
      message: `${name} has no prop ${prop} to ${operation}.`,
      fix: suggestName(prop, knownProps),
    }));
}
