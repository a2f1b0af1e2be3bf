import { captureResult } from "../../kernel-sim";
import { isPinningCause } from "../../journal";
import type { DeploymentCause, JournalHead, NewDeployment } from "../../journal";
import { createStoppedError } from "../abort";
import { assertNotPinnedElsewhere } from "../acts/apply-errors";
import type { SessionContext } from "../session/context";
import type { SessionHost } from "../session/host";
import { canCommit } from "./candidate";
import type {
  ActCandidate,
  AttemptResult,
  CommitCandidate,
  DeploymentCandidate,
} from "./candidate";
import { Checkpointer } from "./checkpointer";
import { CommitQueue, type CommitGroup, type QueuedCommit } from "./commit-queue";
import { GROUP_GRACE_SECONDS, evaluateGroup, getTimeBudgetSeconds } from "./evaluate-group";

/** After this many lost commit races, a host takes the priority lease. */
const STARVATION_THRESHOLD = 2;
const LEASE_POLL_INTERVAL_MS = 5;

/**
 * Makes one host's attempts to append to the journal, with group commit. Acts that arrive during a
 * transaction are evaluated in sequence and share the next transaction, so concurrent Acts neither
 * conflict nor each wait for a disk write. `runCommit` decides what follows an attempt.
 */
export class Committer {
  readonly #queue = new CommitQueue();
  readonly #checkpointer: Checkpointer;
  #drainPromise: Promise<void> | undefined;
  /** How long the last deployment took to prepare, which is how long the lease must last. */
  #deploymentSeconds = 0;

  constructor(private readonly host: SessionHost) {
    this.#checkpointer = new Checkpointer(host);
  }

  attempt(candidate: CommitCandidate, lostRaceCount: number): Promise<AttemptResult> {
    const attemptResult = this.#queue.add(candidate, lostRaceCount);
    this.#drainPromise ??= this.#drainQueue();
    return attemptResult;
  }

  /** Resolves when no commit or checkpoint is in progress. */
  async waitUntilIdle(): Promise<void> {
    await this.#drainPromise;
    await this.#checkpointer.waitUntilIdle();
  }

  async #drainQueue(): Promise<void> {
    do {
      // Let pending evaluations finish first, so that their Acts can join this transaction.
      await this.host.getPool("sandbox").waitForQueuedTasks();
      const group = this.#queue.takeGroup();
      try {
        if (group) await this.#attemptGroup(group);
      } catch (error) {
        for (const { reject } of group ?? []) reject(error);
        this.#queue.remove(group ?? []);
      }
    } while (!this.#queue.isEmpty);
    this.#drainPromise = undefined;
  }

  /** Resolves or requeues every commit of `group`. */
  async #attemptGroup(group: CommitGroup): Promise<void> {
    const { host } = this;
    const { journal, clock } = host;
    const { candidate: firstCandidate } = group[0];
    const isStarving = group.some(({ lostRaceCount }) => lostRaceCount >= STARVATION_THRESHOLD);
    if (isStarving && !(await journal.priorityLease.isHeldByOtherHost(clock.now())))
      await journal.priorityLease.acquire(clock.now(), this.#getLeaseSeconds(firstCandidate));

    // These reads need no common snapshot: the append fails if the head or a unique key changes.
    const [head, mustYield, conflicts] = await Promise.all([
      host.refreshHead(),
      journal.priorityLease.isHeldByOtherHost(clock.now()),
      journal.findConflicts(group.map(({ uniqueKeys }) => uniqueKeys)),
    ]);
    if (mustYield) await clock.sleep(LEASE_POLL_INTERVAL_MS);
    const commits = group.filter(({ candidate, resolve, reject }, commitIndex) => {
      const conflict = conflicts[commitIndex];
      if (conflict !== undefined) resolve({ type: "key-taken", conflict });
      else if (candidate.context.leaseRequest.signal?.aborted) reject(createStoppedError());
      else if (this.#isStale(candidate, head)) resolve({ type: "stale" });
      else return true;
      return false;
    });
    if (mustYield) return this.#queue.requeue(commits);

    const hasLostRace =
      firstCandidate.type === "act"
        ? await this.#appendActs(commits as QueuedCommit<ActCandidate>[], head)
        : await this.#appendDeployment(commits[0] as QueuedCommit<DeploymentCandidate>, head);
    // If the release fails, the lease expires by itself.
    if (!hasLostRace) await captureResult(() => journal.priorityLease.release(clock.now()));
  }

  #isStale({ type, context }: CommitCandidate, head: JournalHead): boolean {
    if (type === "deployment") return context.head.deployment !== head.deployment;
    return context.loadedVersion.version.id !== this.host.current.id;
  }

  #getLeaseSeconds(candidate: CommitCandidate): number {
    const actSeconds = candidate.type === "act" ? getTimeBudgetSeconds(candidate) : 0;
    return actSeconds + 3 * this.#deploymentSeconds + GROUP_GRACE_SECONDS;
  }

  /** Returns whether another host changed the head first. */
  async #appendActs(
    commits: readonly QueuedCommit<ActCandidate>[],
    head: JournalHead,
  ): Promise<boolean> {
    const context = commits[0]?.candidate.context;
    if (context === undefined) return false;
    const { id: version } = context.loadedVersion.version;
    assertNotPinnedElsewhere(head, version);
    const evaluations = await evaluateGroup(
      commits.map(({ candidate }) => candidate),
      head,
    );
    const evaluatedCommits = commits.slice(0, evaluations?.length);
    const readyCommits = evaluatedCommits.flatMap(({ candidate, resolve }, commitIndex) => {
      const evaluation = evaluations?.[commitIndex];
      if (evaluation && canCommit(evaluation)) {
        const { record, redactedRecord } = evaluation;
        return {
          ...candidate,
          record: { ...record, applied: true },
          redactedRecord: redactedRecord && { ...redactedRecord, applied: true },
          resolve,
        };
      }
      // A `limit` outcome may come from the time budget, and a first evaluation from a live Call.
      const isDecisive = candidate.isolatedEvaluation && evaluation?.record.outcome !== "limit";
      resolve(evaluation && isDecisive ? { type: "rejected", evaluation } : { type: "stale" });
      return [];
    });
    this.#queue.requeue(commits.slice(evaluatedCommits.length));
    if (readyCommits.length === 0) return false;

    const newDeployment =
      head.version !== version ? await this.#prepareDeployment(context, "act", head) : undefined;
    // A worker evaluates on the newest objects that it has, which may be past `head`.
    const isCurrent = readyCommits[0]?.record.base === head.position;
    const appended =
      isCurrent && (await this.host.journal.append(head, readyCommits, newDeployment));
    if (appended) {
      const actIds = readyCommits.map(({ record }) => record.id);
      this.host.handleAppend(head, appended.head, actIds);
      this.#checkpointer.schedule();
    }
    for (const { resolve, record, redactedRecord } of readyCommits)
      resolve(appended ? { type: "applied", record, redactedRecord } : { type: "lost-race" });
    return !appended;
  }

  /** Returns whether another host changed the head first. */
  async #appendDeployment(
    commit: QueuedCommit<DeploymentCandidate> | undefined,
    head: JournalHead,
  ): Promise<boolean> {
    if (commit === undefined) return false;
    const { context, cause } = commit.candidate;
    if (!isPinningCause(cause)) assertNotPinnedElsewhere(head, context.loadedVersion.version.id);
    const newDeployment = await this.#prepareDeployment(context, cause, head);
    const appended = await this.host.journal.append(head, [], newDeployment);
    if (appended) this.host.handleAppend(head, appended.head, []);
    const { deployment } = appended ?? {};
    commit.resolve(deployment ? { type: "deployed", deployment } : { type: "lost-race" });
    return !appended;
  }

  /** @throws {Halt} `invalid` if the version's data files conflict with the objects at `head`. */
  async #prepareDeployment(
    context: SessionContext,
    cause: DeploymentCause,
    head: JournalHead,
  ): Promise<NewDeployment> {
    const { journal, clock } = this.host;
    const { version } = context.loadedVersion;
    const startTimeMs = clock.getElapsedMs();
    const target = { version, ...context.selectCurrentObjects(head) };
    const dataChange = await context.pool.runTask(
      { principal: "(commit)" },
      (worker, runWithTimeout) =>
        runWithTimeout(context.limits, Infinity, () => worker.prepareDataChange(target)),
    );
    await journal.versions.save(version);
    this.#deploymentSeconds = (clock.getElapsedMs() - startTimeMs) / 1000;
    return { version: version.id, time: new Date(clock.now()).toISOString(), cause, dataChange };
  }
}
