import { describeDifferences, formatCode } from "./attributes";
import { listDeclarations, type Declaration, type DeclarationType } from "./declarations";
import { createNameMapping, IDENTITY_MAPPING } from "./renames";
import { EMPTY_VERSION, type ComparedVersion } from "./version";

export interface DefinitionChange {
  readonly type: DeclarationType;
  /**
   * The name after the change, or the removed name. A prop's includes its kind: `Order.total`. A
   * rule has the name of its kind or Action, and a module its path.
   */
  readonly name: string;
  readonly change: "added" | "removed" | "changed" | "renamed";
  /** One line, with names and values in backticks. */
  readonly message: string;
}

/** The noun for each type in a message, in the order of the result. */
const NOUNS: Readonly<Record<DeclarationType, string>> = {
  workspace: "workspace",
  kind: "kind",
  prop: "prop",
  derived: "derived prop",
  rule: "rule",
  function: "Function",
  module: "module",
  recipe: "recipe",
  action: "Action",
  driver: "driver",
  op: "op",
  role: "role",
  principal: "principal",
  limit: "limit",
  test: "test",
};

/**
 * Lists the declarations that differ between two versions. The props and rules of an added or a
 * removed kind or Action are not listed separately. Data files are not compared.
 * @param before `undefined` for a first deployment.
 */
export function compareDefinitions(
  before: ComparedVersion | undefined,
  after: ComparedVersion,
): DefinitionChange[] {
  const oldVersion = before ?? EMPTY_VERSION;
  const mapping = createNameMapping(oldVersion.definitions, after.definitions);
  const oldDeclarations = indexDeclarations(listDeclarations(oldVersion, mapping));
  const newDeclarations = indexDeclarations(listDeclarations(after, IDENTITY_MAPPING));
  const isParentInBoth = ({ parent }: Declaration): boolean =>
    parent === undefined ||
    (oldDeclarations.has(getKey(parent)) && newDeclarations.has(getKey(parent)));

  const changes: DefinitionChange[] = [];
  for (const [key, declaration] of oldDeclarations) {
    if (!newDeclarations.has(key) && isParentInBoth(declaration))
      changes.push(describePresence("removed", declaration));
  }
  for (const [key, declaration] of newDeclarations) {
    const oldDeclaration = oldDeclarations.get(key);
    if (oldDeclaration) changes.push(...compareDeclarations(oldDeclaration, declaration));
    else if (isParentInBoth(declaration)) changes.push(describePresence("added", declaration));
  }
  return Object.keys(NOUNS)
    .filter((type) => before !== undefined || type !== "workspace")
    .flatMap((type) => changes.filter((change) => change.type === type));
}

function getKey({ type, name, mappedName = name, rule }: Omit<Declaration, "attributes">): string {
  return JSON.stringify([type, mappedName, rule]);
}

function indexDeclarations(declarations: readonly Declaration[]): Map<string, Declaration> {
  const declarationsByKey = new Map<string, Declaration>();
  for (const declaration of declarations) {
    let key = getKey(declaration);
    // A rule can be declared twice.
    while (declarationsByKey.has(key)) key += "+";
    declarationsByKey.set(key, declaration);
  }
  return declarationsByKey;
}

function formatSubject({ type, name, rule }: Declaration): string {
  return `${NOUNS[type]} ${rule === undefined ? "" : `${formatCode(rule)} of `}${formatCode(name)}`;
}

function describePresence(change: "added" | "removed", declaration: Declaration): DefinitionChange {
  const { type, name, summary } = declaration;
  const verb = change === "added" ? "Adds" : "Removes";
  const message = `${verb} ${formatSubject(declaration)}${summary ? ` (${summary})` : ""}`;
  return { type, name, change, message };
}

function compareDeclarations(before: Declaration, after: Declaration): DefinitionChange[] {
  const { type, name } = after;
  // The props and rules of a renamed kind keep their own names.
  const getOwnName = ({ parent, name: qualifiedName }: Declaration): string =>
    parent === undefined ? qualifiedName : qualifiedName.replace(/^[^.]*/, "");
  const isRenamed = getOwnName(before) !== getOwnName(after);
  const differences = describeDifferences(
    isRenamed ? { ...before.attributes, was: after.attributes.was } : before.attributes,
    after.attributes,
  );
  const changes: DefinitionChange[] = [];
  if (isRenamed) {
    const message = `Renames ${formatSubject(before)} to ${formatCode(name)}`;
    changes.push({ type, name, change: "renamed", message });
  }
  if (differences.length > 0) {
    const message = `Changes ${formatSubject(after)}: ${differences.join("; ")}`;
    changes.push({ type, name, change: "changed", message });
  }
  return changes;
}
