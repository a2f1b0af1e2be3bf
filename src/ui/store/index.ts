export * from "./wait-for-startup";
export { selectAction, getActionInput } from "./action-input";
export {
  changeFiles,
  editManifest,
  subscribeToFileChanges,
  writeFileCoalesced,
  waitForFilesLoaded,
  writeFile,
  type ChangeOrigin,
  type FileChanges,
} from "./files";
export * from "./form-values";
export * from "./navigation";
export * from "./open-workspace";
export * from "./page-fixes";
export * from "./quick-fix";
export { safeLocalStorage } from "./safe-local-storage";
export * from "./run";
export * from "./selection";
export * from "./staleness";
export * from "./state";
export * from "./toasts";
export * from "./use-request";
export { updateSettings } from "./settings";
export { copyView, deleteStoredView, getStorageKeys } from "./view";
export * from "./undo";
