import { expose } from "comlink";
import { Halt, captureResult, type Problem, type Result } from "../../../kernel-sim";
import type { Files } from "../../../workspace";
import {
  proposeKinds,
  findDataFileReplacement,
  tryProposals,
  readUploads,
  type KindProposal,
  type DataFileReplacement,
  type ImportTrial,
  type UploadedFile,
} from "../../../workspace/import";

const SAMPLE_ROW_COUNT = 4;

/** A dry run with only the first rows of each kind, and each kind's total row count. */
export interface SampledDryRun extends ImportTrial {
  readonly objectCounts: ReadonlyMap<string, number>;
}

export interface ImportProposals {
  readonly proposals: readonly KindProposal[];
  /** Why some files, or some sheets of a workbook, have no proposal. */
  readonly skippedFileProblems: readonly Problem[];
  readonly replacement: DataFileReplacement;
}

/** Proposes kinds for `uploads`, skipping each file that cannot be imported. */
function proposeSkippingInvalid(
  uploads: readonly UploadedFile[],
  files: Files,
): Omit<ImportProposals, "replacement"> {
  try {
    return { proposals: proposeKinds(uploads, files), skippedFileProblems: [] };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    const remainingUploads = uploads.filter(({ name }) => name !== error.problems[0]?.file);
    if (remainingUploads.length === 0 || remainingUploads.length === uploads.length) throw error;
    const { proposals, skippedFileProblems } = proposeSkippingInvalid(remainingUploads, files);
    return { proposals, skippedFileProblems: [...error.problems, ...skippedFileProblems] };
  }
}

const importer = {
  proposeImport: (droppedFiles: readonly File[], files: Files): Promise<Result<ImportProposals>> =>
    captureResult(async () => {
      const handleRead = async (file: File) =>
        readUploads(file.name, new Uint8Array(await file.arrayBuffer()));
      const uploads = (await Promise.all(droppedFiles.map(handleRead))).flat();
      return {
        ...proposeSkippingInvalid(uploads, files),
        replacement: findDataFileReplacement(uploads, files),
      };
    }),

  dryRunImport: (
    proposals: readonly KindProposal[],
    files: Files,
  ): Promise<Result<SampledDryRun>> =>
    captureResult(() => {
      const dryRun = tryProposals(proposals, files);
      const rowsByKind = [...dryRun.rows];
      return {
        ...dryRun,
        rows: new Map(rowsByKind.map(([kind, rows]) => [kind, rows.slice(0, SAMPLE_ROW_COUNT)])),
        objectCounts: new Map(rowsByKind.map(([kind, rows]) => [kind, rows.length])),
      };
    }),
};

export type Importer = typeof importer;

expose(importer);
