import { Halt, OWNER_PRINCIPAL, captureResult } from "../../kernel-sim";
import { compareAuthority, compareDefinitions } from "../../workspace/compare";
import type { Committer } from "../commit/committer";
import { replayHistory } from "../replay/backtest";
import type { SessionContext } from "../session/context";
import { checkWorkspace } from "../session/reads";
import { runTests } from "../workspace-tests/run-tests";
import { commitDeployment, previewDeployment } from "./deployments";
import type { DeployOptions, DeploymentReview } from "./reports";

const BACKTEST_ACT_COUNT = 200;

/** Reviews a version against the active one, and deploys it if `options.apply` is set. */
export async function deploy(
  sessionContext: SessionContext,
  committer: Committer,
  { apply = false, rollback = false }: DeployOptions,
): Promise<DeploymentReview> {
  const { host, principal } = sessionContext;
  if (principal !== OWNER_PRINCIPAL) {
    const message = `Only \`${OWNER_PRINCIPAL}\` may deploy, but the principal is \`${principal}\`.`;
    throw new Halt("denied", { code: "not-exported", message });
  }
  sessionContext.assertCanReadAllData("Deployments");
  const versionId = rollback ? await findPreviousVersion(sessionContext) : host.ownVersion.id;
  const context = sessionContext.withVersion(await host.loadVersionById(versionId));
  const review = await reviewVersion(context);
  if (!apply || review.outcome !== "ok") return review;
  const result = await captureResult(() =>
    commitDeployment(context, committer, rollback ? "rollback" : "deploy"),
  );
  if (result.outcome !== "ok") return { ...review, ...result };
  return { ...review, applied: true, pinned: true, deployment: result.value };
}

async function reviewVersion(context: SessionContext): Promise<DeploymentReview> {
  const { host, head, loadedVersion } = context;
  const preview = await previewDeployment(context);
  const errors = await checkWorkspace(context, true);
  const activeVersion =
    head.version === undefined ? undefined : await host.loadVersionById(head.version);
  const [before, after] = [activeVersion?.workspace, loadedVersion.workspace];
  const isComparable = loadedVersion.fatal.length === 0;
  const isValid = errors.length === 0;
  const testResults = isValid ? await runTests(context, {}) : [];
  const diverged: DeploymentReview["backtest"]["diverged"][number][] = [];
  const replayCount = await replayHistory(
    context,
    { current: true, last: isValid ? BACKTEST_ACT_COUNT : 0 },
    ({ record: { id, action }, difference }) => void diverged.push({ id, action, difference }),
  );
  return {
    outcome: isValid ? "ok" : "invalid",
    applied: false,
    ...preview,
    errors,
    definitions: isComparable ? compareDefinitions(before, after) : [],
    authority: isComparable ? compareAuthority(before, after) : [],
    tests: {
      total: testResults.length,
      failed: testResults.flatMap(({ passed, file, failures }) =>
        passed ? [] : { file, failures },
      ),
    },
    backtest: { total: replayCount, diverged },
  };
}

async function findPreviousVersion({ host, head }: SessionContext): Promise<string> {
  // The deployment that pins a journal may activate the version that was already active.
  const deployments = await host.journal.deployments.list({ before: head.deployment, limit: 2 });
  const previousDeployment = deployments.find(({ version }) => version !== head.version);
  if (previousDeployment !== undefined) return previousDeployment.version;
  throw new Halt("invalid", {
    code: "unknown-version",
    message: "There is nothing to roll back to: the journal has had no other active version.",
  });
}
