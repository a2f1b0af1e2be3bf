// A separate module, so that the bundler puts it in a different chunk from the rest of `workspace`.
export { loadWorkspace } from "../../workspace";
