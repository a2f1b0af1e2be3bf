export { tryProposals, type ImportTrial } from "./try-proposals";
export type { ColumnProposal, KindProposal, UploadedFile } from "./proposal";
export { proposeKinds, setProposalKey, renameProposedKind, removeProposedKind } from "./propose";
export { toPropCase, capitalizeWord, toPluralName, splitWords } from "./names";
export { findDataFileReplacement, type DataFileReplacement } from "./replacement";
export { readUploads } from "./uploads";
