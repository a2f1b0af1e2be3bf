export { renameKind } from "./rename-kind";
export { removeProp, renameProp } from "./rename-prop";
export { assertNoNewProblems } from "./workspace-rewrite";
export { renameWorkspaceItem } from "./rename-item";
export { renameFunctionInput, renameRecipeInput } from "./rename-input";
