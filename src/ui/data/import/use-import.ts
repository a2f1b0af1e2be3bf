import { wrap, type Remote } from "comlink";
import { useEffect, useState } from "react";
import type { Problem } from "../../../kernel-sim";
import type { KindProposal } from "../../../workspace/import";
import { runWithErrorToast, getState, useRingside } from "../../store";
import type { Importer, ImportProposals, SampledDryRun } from "./import.worker";

export interface ImportState extends Partial<ImportProposals> {
  readonly updateProposals: (proposals: readonly KindProposal[]) => void;
  /** The latest dry run. It remains set while the next one is computed. */
  readonly dryRun?: SampledDryRun;
  /** Whether `dryRun` was computed from the current proposals and workspace files. */
  readonly isCurrent: boolean;
  readonly problems: readonly Problem[];
}

/**
 * Proposes kinds for `droppedFiles` and dry-runs each change, in a worker terminated on unmount.
 */
export function useImport(droppedFiles: readonly File[]): ImportState {
  const files = useRingside((state) => state.files);
  const [proposalState, setProposalState] = useState<
    ImportProposals & { importer: Remote<Importer> }
  >();
  const [dryRunState, setDryRunState] = useState<{
    inputs?: readonly unknown[];
    dryRun?: SampledDryRun;
    problems: readonly Problem[];
  }>();

  useEffect(() => {
    const worker = new Worker(new URL("./import.worker.ts", import.meta.url), { type: "module" });
    const importer = wrap<Importer>(worker);
    void runWithErrorToast(async () => {
      const result = await importer.proposeImport(droppedFiles, getState().files);
      if (result.outcome === "ok") setProposalState({ importer, ...result.value });
      else setDryRunState({ problems: result.errors });
    });
    return () => worker.terminate();
  }, [droppedFiles]);

  useEffect(() => {
    if (proposalState === undefined) return;
    void runWithErrorToast(async () => {
      const result = await proposalState.importer.dryRunImport(proposalState.proposals, files);
      const dryRun = result.outcome === "ok" ? result.value : undefined;
      setDryRunState({
        inputs: [proposalState, files],
        dryRun,
        problems: result.outcome === "ok" ? result.value.problems : result.errors,
      });
    });
  }, [proposalState, files]);

  return {
    ...proposalState,
    updateProposals: (proposals) =>
      setProposalState((previousState) => previousState && { ...previousState, proposals }),
    dryRun: dryRunState?.dryRun,
    isCurrent:
      dryRunState?.inputs !== undefined &&
      dryRunState.inputs[0] === proposalState &&
      dryRunState.inputs[1] === files,
    problems: dryRunState?.problems ?? [],
  };
}
