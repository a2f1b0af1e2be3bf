import {
  isIdentifier,
  getOwnProperty,
  formatValueForError,
  renameReferences,
  type Action,
  type ExpressionScope,
} from "../../kernel-sim";
import { NAME_PATTERNS, type YamlPath } from "../../kernel-sim/grammar";
import { MANIFEST_FILE, getRecipePath, type Files } from "../files";
import { transformRecipe, transformValidations, buildInputScope } from "./expressions";
import {
  assertValidNewName,
  throwInvalid,
  WorkspaceRewrite,
  createNameReplacer,
} from "./workspace-rewrite";

/**
 * Returns `files` with the recipe input `from` (or the link named by its `as`) renamed to `to`: in
 * the recipe, in its Actions' validations and tests, and in the steps that invoke those Actions.
 * Throws a `Halt` if `to` is invalid or in use.
 */
export function renameRecipeInput(files: Files, name: string, from: string, to: string): Files {
  const rewrite = new WorkspaceRewrite(files);
  const recipe = rewrite.workspace.recipes.get(name);
  if (recipe === undefined || from === to) return files;
  const file = getRecipePath(name);
  renameInputDeclaration(rewrite, file, ["input"], from, to);
  transformRecipe(rewrite, recipe, (text, scope) => renameInputInExpression(text, scope, from, to));
  for (const step of rewrite.listSteps("require")) {
    if (step.file === file)
      rewrite.replaceStrings(file, [...step.path, "field"], createNameReplacer(from, to));
  }
  for (const action of findActionsByBody(rewrite, "recipe", name))
    updateActionReferences(rewrite, action, from, to);
  return rewrite.buildCheckedFiles();
}

/**
 * Like `renameRecipeInput`, for a Function and the steps that run it. `renameInFunctions` updates
 * its code.
 */
export function renameFunctionInput(files: Files, name: string, from: string, to: string): Files {
  if (from === to) return files;
  const rewrite = new WorkspaceRewrite(files);
  renameInputDeclaration(rewrite, MANIFEST_FILE, ["functions", name, "input"], from, to);
  renameInSteps(rewrite, "run", name, from, to);
  for (const action of rewrite.workspace.definitions.actions.values()) {
    if (getValidatorNames(action).includes(name))
      assertNotValidatorInput(rewrite, action, name, from);
  }
  for (const action of findActionsByBody(rewrite, "function", name))
    updateActionReferences(rewrite, action, from, to);
  return rewrite.buildCheckedFiles();
}

function renameInputDeclaration(
  rewrite: WorkspaceRewrite,
  file: string,
  basePath: YamlPath,
  from: string,
  to: string,
): void {
  const inputNames = rewrite
    .findValues(file, [...basePath, "*"])
    .map(([path]) => String(path.at(-1)));
  const linkEntries = [["as"], ["list", "as"]].flatMap((key) =>
    rewrite.findValues(file, [...basePath, "*", ...key]),
  );
  const link = inputNames.includes(from)
    ? undefined
    : linkEntries.find(([, name]) => name === from);
  const usedNames = [...inputNames, ...linkEntries.map(([, name]) => name as string)];
  assertValidNewName(to, link ? NAME_PATTERNS.prop : NAME_PATTERNS.any, usedNames);
  if (link) rewrite.setValue(file, link[0], to);
  else rewrite.renameKeys(file, [...basePath, from], to);
}

function updateActionReferences(
  rewrite: WorkspaceRewrite,
  action: Action,
  from: string,
  to: string,
): void {
  const { definitions, tests } = rewrite.workspace;
  for (const validatorName of getValidatorNames(action))
    assertNotValidatorInput(rewrite, action, validatorName, from);
  const [basePath, scope] = [
    ["actions", action.name],
    buildInputScope(definitions.kinds, action.input),
  ];
  transformValidations(rewrite, basePath, (text) => renameInputInExpression(text, scope, from, to));
  rewrite.replaceStrings(
    MANIFEST_FILE,
    [...basePath, "validate", "*", "field"],
    createNameReplacer(from, to),
  );
  renameInSteps(rewrite, "do", action.name, from, to);
  for (const test of tests.values()) {
    if (test.action !== action.name) continue;
    rewrite.renameKeys(test.file, ["input", from], to);
    rewrite.replaceStrings(
      test.file,
      ["expect", "errors", "*", "field"],
      createNameReplacer(from, to),
    );
  }
}

function renameInSteps(
  rewrite: WorkspaceRewrite,
  type: "do" | "run",
  target: string,
  from: string,
  to: string,
): void {
  for (const step of rewrite.listSteps(type)) {
    if (step.target === target) rewrite.renameKeys(step.file, [...step.path, "with", from], to);
  }
}

function renameInputInExpression(
  text: string,
  scope: ExpressionScope,
  from: string,
  to: string,
): string {
  const renamedText = renameReferences(text, scope, { name: "input", member: from }, to);
  if (renamedText === text || isIdentifier(to) || !renamedText.includes(`.${to}`))
    return renamedText;
  const message = `An expression uses ${from}, and ${formatValueForError(to)} is not a valid identifier in expressions.`;
  return throwInvalid({ code: "bad-name", message, fix: `Write it ${NAME_PATTERNS.prop.hint}.` });
}

function findActionsByBody(
  { workspace }: WorkspaceRewrite,
  type: "function" | "recipe",
  name: string,
): Action[] {
  return [...workspace.definitions.actions.values()].filter(
    ({ body }) => getOwnProperty<string>(body, type) === name,
  );
}

function getValidatorNames({ validate }: Action): string[] {
  return validate.flatMap((validation) => ("function" in validation ? validation.function : []));
}

/**
 * A validation Function receives inputs by name, so it would silently lose a renamed optional
 * input.
 */
function assertNotValidatorInput(
  { workspace }: WorkspaceRewrite,
  action: Action,
  validatorName: string,
  input: string,
): void {
  const validatorInput = workspace.definitions.functions.get(validatorName)?.input;
  if (!validatorInput?.has(input) || !action.input.has(input)) return;
  throwInvalid({
    code: "bad-name",
    message: `${validatorName}, which validates ${action.name}, receives the input ${input} by name.`,
    fix: "Rename the input manually in both declarations.",
  });
}
