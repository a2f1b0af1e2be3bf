import {
  ACT_NAMES,
  listCapabilities,
  expandPatterns,
  getExpressionText,
  renameReferences,
  type Fields,
  type ExpressionScope,
  type ReferenceTarget,
  type ValueType,
} from "../../kernel-sim";
import type { YamlPath } from "../../kernel-sim/grammar";
import { checkRecipe, type Recipe } from "../../recipes";
import { MANIFEST_FILE, getRecipePath } from "../files";
import type { WorkspaceRewrite } from "./workspace-rewrite";

/**
 * Renames references to `target` in the manifest's and the recipes' expressions, using the parser.
 */
export function renameInExpressions(
  rewrite: WorkspaceRewrite,
  target: ReferenceTarget,
  newName: string,
): void {
  transformExpressions(rewrite, (text, scope) => renameReferences(text, scope, target, newName));
}

type ExpressionTransform = (text: string, scope: ExpressionScope) => string;

/** Applies `transformText` to every expression in the manifest and the recipes, with its scope. */
export function transformExpressions(
  rewrite: WorkspaceRewrite,
  transformText: ExpressionTransform,
): void {
  const { definitions, recipes } = rewrite.workspace;
  const { kinds, actions, ops, roles } = definitions;
  const buildKindScope = (kind: string): ExpressionScope => {
    const names = ["self", "before", "after"].map(
      (name) => [name, { type: "object", kind }] as const,
    );
    return { kinds, names: new Map<string, ValueType>([...ACT_NAMES, ...names]) };
  };
  const bindScope =
    (scope: ExpressionScope) =>
    (text: string): string =>
      transformText(text, scope);

  for (const name of kinds.keys()) {
    rewrite.replaceStrings(
      MANIFEST_FILE,
      ["kinds", name, "derived", "*", "expr"],
      bindScope(buildKindScope(name)),
    );
    transformValidations(rewrite, ["kinds", name], bindScope(buildKindScope(name)));
  }
  for (const { name, input } of actions.values()) {
    transformValidations(rewrite, ["actions", name], bindScope(buildInputScope(kinds, input)));
  }
  for (const { name, driver, input } of ops.values()) {
    const opPath = ["drivers", driver, "ops", name.slice(driver.length + 1)];
    for (const path of [
      [...opPath, "mock"],
      [...opPath, "mockError"],
      ["roles", "*", "mocks", name],
    ]) {
      transformTemplate(rewrite, path, bindScope(buildInputScope(kinds, input)));
    }
  }
  const capabilities = listCapabilities(definitions);
  for (const { name, grants } of roles.values()) {
    grants.forEach(({ allow }, index) => {
      // A grant over several kinds uses the first kind's scope. Checking the result reports any
      // mismatch.
      const [firstCapability = ""] = expandPatterns([allow], capabilities);
      const op = ops.get(firstCapability);
      const scope = op
        ? buildInputScope(kinds, op.input)
        : buildKindScope(firstCapability.slice(0, firstCapability.indexOf(".")));
      rewrite.replaceStrings(
        MANIFEST_FILE,
        ["roles", name, "grants", index, "where"],
        bindScope(scope),
      );
      transformTemplate(rewrite, ["roles", name, "grants", index, "else"], bindScope(scope));
    });
  }
  for (const recipe of recipes.values()) transformRecipe(rewrite, recipe, transformText);
}

export function transformRecipe(
  rewrite: WorkspaceRewrite,
  recipe: Recipe,
  transformText: ExpressionTransform,
): void {
  const { definitions, recipes } = rewrite.workspace;
  const { expressions } = checkRecipe(recipe, definitions, recipes);
  for (const { path, prefix, text, scope } of expressions) {
    const transformedText = transformText(text, scope);
    if (transformedText !== text)
      rewrite.setValue(getRecipePath(recipe.name), path, prefix + transformedText);
  }
}

/** `ownerPath` is the path of a kind or an Action. */
export function transformValidations(
  rewrite: WorkspaceRewrite,
  ownerPath: YamlPath,
  transformText: (text: string) => string,
): void {
  rewrite.replaceStrings(MANIFEST_FILE, [...ownerPath, "validate", "*", "require"], transformText);
  transformTemplate(rewrite, [...ownerPath, "validate", "*", "else"], transformText);
}

function transformTemplate(
  rewrite: WorkspaceRewrite,
  path: YamlPath,
  transformText: (text: string) => string,
): void {
  rewrite.replaceStrings(MANIFEST_FILE, [...path, "**"], (text) => {
    const expression = getExpressionText(text);
    return expression === undefined ? text : `=${transformText(expression)}`;
  });
}

export function buildInputScope(kinds: ExpressionScope["kinds"], props: Fields): ExpressionScope {
  return { kinds, names: new Map([...ACT_NAMES, ["input", { type: "props", props }]]) };
}
