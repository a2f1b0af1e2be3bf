import { Halt, captureResult } from "../../kernel-sim";
import { isPinningCause, type Deployment, type DeploymentCause } from "../../journal";
import type { Committer } from "../commit/committer";
import { runCommit, type CommitSteps } from "../commit/state-machine";
import type { SessionContext } from "../session/context";
import type { DeploymentPreview } from "./reports";

export async function previewDeployment(context: SessionContext): Promise<DeploymentPreview> {
  context.assertCanReadAllData("Deployments");
  const { head, loadedVersion } = context;
  const { version } = loadedVersion;
  const target = { version, ...context.selectCurrentObjects(), past: true };
  const result = await captureResult(() =>
    context.runInWorker(target, (worker) => worker.callMethod("previewData", head.position)),
  );
  const state = { version: version.id, activeVersion: head.version, pinned: head.pinned };
  if (result.outcome === "ok") return { ...state, ...result.value };
  if (result.outcome !== "invalid") throw new Halt(result.outcome, result.errors);
  return { ...state, edits: [], errors: result.errors, warnings: [] };
}

/**
 * Deploys the version of `initialContext`. Returns `undefined` if that would change nothing, or if
 * the journal is pinned and `cause` does not pin.
 *
 * @throws {Halt} `invalid` if its data files conflict with the objects; `conflict` if `cause` pins
 * and another deployment commits first, because the review then no longer holds.
 */
export function commitDeployment(
  initialContext: SessionContext,
  committer: Committer,
  cause: DeploymentCause,
): Promise<Deployment | undefined> {
  const isPinning = isPinningCause(cause);
  const steps: CommitSteps<Deployment | undefined> = {
    async evaluate(context) {
      if (isPinning && context !== initialContext) {
        throw new Halt("conflict", {
          code: "changed-since-preview",
          message: `Deployment ${context.head.deployment} was committed during the review.`,
          fix: "Review and deploy again.",
        });
      }
      const { pinned, version } = context.head;
      const isActive = version === context.loadedVersion.version.id;
      const isNeeded = isPinning ? !(pinned && isActive) : !pinned && !isActive;
      if (!isNeeded) return { name: "done", result: undefined };
      return { name: "queued", candidate: { type: "deployment", context, cause } };
    },
    conclude: async (result) => (result.type === "deployed" ? result.deployment : undefined),
  };
  return runCommit(committer, steps, { name: "evaluating", context: initialContext });
}
