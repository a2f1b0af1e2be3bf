import type { ActSummary, Deployment, HistoryPage, RequestOptions, Session } from "../../host";
import { captureResult, unwrapResult } from "../../kernel-sim";

export type HistoryEntry = { readonly act: ActSummary } | { readonly deployment: Deployment };

export interface HistoryListing {
  /** Newest first. */
  readonly entries: readonly HistoryEntry[];
  readonly hasOlderActs: boolean;
  /** `false` if the principal may not read all data. `entries` then holds only Acts. */
  readonly canReadDeployments: boolean;
}

/** Returns the newest `actLimit` Acts, with the deployments between and after them. */
export async function readHistoryListing(
  session: Session,
  actLimit: number,
  options: RequestOptions,
): Promise<HistoryListing> {
  const page = await session.history({ limit: actLimit }, options);
  const minPosition = page.next === undefined ? 0 : (page.records.at(-1)?.base ?? 0);
  const result = await captureResult(() => listDeploymentsSince(session, minPosition, options));
  const canReadDeployments = result.outcome !== "denied";
  return {
    entries: mergeHistoryEntries(page, canReadDeployments ? unwrapResult(result) : []),
    hasOlderActs: page.next !== undefined,
    canReadDeployments,
  };
}

const DEPLOYMENT_PAGE_SIZE = 100;

/** Returns at least every deployment whose position is `minPosition` or later, newest first. */
async function listDeploymentsSince(
  session: Session,
  minPosition: number,
  options: RequestOptions,
): Promise<Deployment[]> {
  const deployments: Deployment[] = [];
  for (;;) {
    const query = { limit: DEPLOYMENT_PAGE_SIZE, before: deployments.at(-1)?.number };
    const page = await session.listDeployments(query, options);
    deployments.push(...page);
    if (page.length < DEPLOYMENT_PAGE_SIZE || page.at(-1)!.position < minPosition)
      return deployments;
  }
}

/**
 * Merges Acts and deployments, both newest first. Omits the deployments that belong to a later
 * page, and those that only record a code edit.
 */
export function mergeHistoryEntries(
  { records, next }: HistoryPage,
  deployments: readonly Deployment[],
): HistoryEntry[] {
  const remainingDeployments = deployments.filter(shouldListDeployment).reverse();
  const entries: HistoryEntry[] = [];
  const appendDeploymentsWhile = (predicate: (deployment: Deployment) => boolean): void => {
    while (remainingDeployments.length > 0 && predicate(remainingDeployments.at(-1)!))
      entries.push({ deployment: remainingDeployments.pop()! });
  };
  for (const act of records) {
    appendDeploymentsWhile((deployment) => isNewerThanAct(deployment, act));
    entries.push({ act });
  }
  appendDeploymentsWhile(() => next === undefined);
  return entries;
}

/** A deploy or a rollback is an explicit command, so it is listed even if it changes only code. */
function shouldListDeployment({ cause, editCounts }: Deployment): boolean {
  return cause === "deploy" || cause === "rollback" || Object.values(editCounts).some(Boolean);
}

function isNewerThanAct({ position, time }: Deployment, act: ActSummary): boolean {
  // An unapplied Act does not advance the position, so only the times order it.
  if (position === act.base && !act.applied) return Date.parse(time) > Date.parse(act.time);
  return position > act.base;
}
