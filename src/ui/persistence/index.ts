export { saveAsZip } from "./export-zip";
export { getOpenWorkspace } from "./workspace-handle";
export { getPageUrl } from "./loading/page-url";
export { createLocalValueStore } from "./store/local-value-store";
