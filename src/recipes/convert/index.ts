export { convertRecipe, type RecipeConversion } from "./convert";
