import {
  checkDefinitions,
  checkMocks,
  type Definitions,
  type SourceLocation,
  type Problem,
} from "../../kernel-sim";
import type { Recipe } from "../../recipes";
import { ProblemCollector } from "../problem-collector";
import { toActions } from "./actions";
import { toDrivers } from "./drivers";
import { toFunctions } from "./functions";
import { toKinds } from "./kinds";
import type { ManifestFile } from "./read-manifest";
import { toPrincipals, toRoles } from "./roles";

export interface ResolvedManifest {
  readonly definitions: Definitions;
  /** Problems that affect every Act: in the manifest's grammar, kinds, drivers and roles. */
  readonly fatal: readonly Problem[];
  /** Problems confined to one Function's declaration, one Action or one recipe. */
  readonly localProblems: readonly Problem[];
  readonly problemsByFunction: ReadonlyMap<string, readonly Problem[]>;
  readonly problemsByAction: ReadonlyMap<string, readonly Problem[]>;
}

/** Resolves the names in a manifest and its recipes, and checks all declarations. */
export function resolveManifest(
  { rawManifest, locate, problems }: ManifestFile,
  recipes: ReadonlyMap<string, Recipe>,
): ResolvedManifest {
  if (rawManifest === undefined) {
    const emptyMap = new Map<string, never>();
    const emptyMaps = {
      kinds: emptyMap,
      functions: emptyMap,
      actions: emptyMap,
      drivers: emptyMap,
      ops: emptyMap,
      roles: emptyMap,
      principals: emptyMap,
    };
    const definitions = { name: "Workspace", limits: {}, ...emptyMaps };
    return {
      definitions,
      fatal: problems,
      localProblems: [],
      problemsByFunction: emptyMap,
      problemsByAction: emptyMap,
    };
  }
  const { name, description, limits, dropped } = rawManifest;
  const collector = new ProblemCollector(locate);
  const kinds = toKinds(rawManifest, collector);
  const { drivers, ops } = toDrivers(rawManifest, collector);
  const resolvedFunctions = toFunctions(rawManifest, { kinds, ops }, locate);
  const partialDefinitions = {
    name,
    description,
    kinds,
    functions: new Map(resolvedFunctions.map(({ value }) => [value.name, value])),
    drivers,
    ops,
    roles: toRoles(rawManifest, collector),
    principals: toPrincipals(rawManifest, collector),
    limits,
    dropped,
  };
  const resolvedActions = toActions(rawManifest, recipes, partialDefinitions, locate);
  const definitions = { ...partialDefinitions, actions: resolvedActions.actions };

  // Skip expressions if the declarations have problems: they would only add cascading errors.
  const expressionProblems = new Set(
    collector.problems.length > 0 ? [] : checkDefinitions(definitions),
  );
  const localProblems = [
    ...resolvedFunctions.flatMap((resolvedFunction) => resolvedFunction.problems),
    ...resolvedActions.problems,
  ];
  if (collector.problems.length === 0) localProblems.push(...checkMocks(definitions));
  const problemsByAction = new Map<string, readonly Problem[]>();
  for (const [action, dependencies] of resolvedActions.dependencies) {
    const validations = resolvedActions.actions.get(action)?.validate ?? [];
    const validationProblems = [...expressionProblems].filter(
      (problem) =>
        validations.length > 0 &&
        isWithin(problem, locate(["actions", action, "validate"], "whole")),
    );
    for (const problem of validationProblems) expressionProblems.delete(problem);
    localProblems.push(...validationProblems);
    const inheritedProblems = dependencies.flatMap(
      (dependency) => problemsByAction.get(dependency) ?? [],
    );
    problemsByAction.set(action, [
      ...new Set([
        ...(resolvedActions.problemsByAction.get(action) ?? []),
        ...validationProblems,
        ...inheritedProblems,
      ]),
    ]);
  }
  return {
    definitions,
    fatal: [...collector.problems, ...expressionProblems],
    localProblems,
    problemsByFunction: new Map(
      resolvedFunctions.map((resolvedFunction) => [
        resolvedFunction.value.name,
        resolvedFunction.problems,
      ]),
    ),
    problemsByAction,
  };
}

function isWithin({ line = 0, column = 0 }: SourceLocation, range: SourceLocation): boolean {
  const { line: startLine = 0, column: startColumn = 0, endLine = 0, endColumn = 0 } = range;
  return (
    (line > startLine || (line === startLine && column >= startColumn)) &&
    (line < endLine || (line === endLine && column <= endColumn))
  );
}
