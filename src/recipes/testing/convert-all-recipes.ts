import { parse, stringify } from "yaml";
import { loadWorkspace, type Files } from "../../workspace";
import { convertRecipe } from "../convert";

/** Returns `files` with each recipe replaced by its converted Function, named `NAME-converted`. */
export function convertAllRecipes(files: Files): Files {
  const { definitions, recipes } = loadWorkspace(files);
  const manifest = parse(files.get("ringside.yaml")!);
  const convertedFiles = new Map(files);
  for (const action of Object.values<{ recipe?: string; function?: string }>(manifest.actions)) {
    if (action.recipe === undefined) continue;
    const name = `${action.recipe}-converted`;
    const { source, declaration, problems } = convertRecipe(
      recipes.get(action.recipe)!,
      definitions,
      name,
      files,
    );
    if (source === undefined) throw new Error(`${action.recipe}: ${problems[0].message}`);
    convertedFiles.set(`functions/${name}.ts`, source).delete(`recipes/${action.recipe}.yaml`);
    (manifest.functions ??= {})[name] = declaration;
    action.function = name;
    delete action.recipe;
  }
  return convertedFiles.set("ringside.yaml", stringify(manifest));
}
