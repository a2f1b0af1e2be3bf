import { SHOP_MANIFEST, SHOP_ROWS } from "../../kernel-sim/expression/testing/shop-fixture";
import { createTestWorkspace } from "../../kernel-sim/testing/test-workspace";
import { loadWorkspace } from "../../workspace";

const buildManifest = (recipes: object) =>
  `${SHOP_MANIFEST}\nactions:\n${Object.keys(recipes)
    .map((name) => `  ${name}: { recipe: ${name} }\n`)
    .join("")}`;

export const createRecipeFixture = (recipeTexts: Record<string, string>) =>
  createTestWorkspace(buildManifest(recipeTexts), SHOP_ROWS, {}, recipeTexts);

export function loadShopWorkspace(recipeTexts: Record<string, string>) {
  const files = Object.entries(recipeTexts).map(
    ([name, text]) => [`recipes/${name}.yaml`, text] as const,
  );
  return loadWorkspace(
    new Map([["ringside.yaml", `format: 1\nname: Shop\n${buildManifest(recipeTexts)}`], ...files]),
  );
}
