export { collectBundle, type BundleSourceEntry } from "./collect-bundle";
export { buildMetadataFiles, RECORD_FILE } from "./metadata-files";
export { addPreviewToJournal } from "./journal-export";
export type * from "./bundle";
export type * from "./file-store";
export { stripData } from "./strip-data";
export type * from "./served-directory";
export { describeBundleData } from "./describe-data";
export { assertNoSecrets } from "./secrets";
