export { canMakeLiveCall } from "./auto-preview";
export { RunPanel } from "./run-panel";
export { TryActionButton } from "./try-action";
