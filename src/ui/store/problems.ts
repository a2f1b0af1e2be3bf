import type { SessionWorkspace } from "../../host";
import { captureResult, type Problem } from "../../kernel-sim";
import { MANIFEST_FILE } from "../../workspace";
import type { TypeCheckResult } from "../../languages";
import { waitForStartup } from "./wait-for-startup";
import { getState, setState } from "./state";
import { runWithErrorToast } from "./toasts";

/**
 * Functions are type-checked in batches, so that a keystroke or a preview never waits for all of
 * them.
 */
const TYPE_CHECK_BATCH_SIZE = 20;
const REMAINING_BATCHES_DELAY_MS = 500;

let latestCheckToken = {};
let typeCheckQueue: Promise<unknown> = Promise.resolve();
let fileAndDataProblems: readonly Problem[] = [];

/** Updates `problems` and `typeCheckResults`, starting with the Function in the active tab. */
export function refreshProblems(): void {
  const checkToken = (latestCheckToken = {});
  const isLatest = (): boolean =>
    checkToken === latestCheckToken && getState().version !== undefined;
  void runWithErrorToast(() => checkFilesAndData(isLatest));
  void runWithErrorToast(() => checkTypes(isLatest));
}

async function checkFilesAndData(isLatest: () => boolean): Promise<void> {
  const result = await captureResult(() => getState().session.check({ types: false }));
  if (!isLatest()) return;
  fileAndDataProblems = result.outcome === "ok" ? result.value : result.errors;
  publishProblems(new Map());
}

async function checkTypes(isLatest: () => boolean): Promise<void> {
  await waitForStartup();
  const { session, definitions, tab } = getState();
  // With an unreadable manifest, every Function would report spurious errors.
  if (isManifestUnreadable(session.workspace)) return;
  const getPriority = (name: string): number =>
    Number(tab?.type === "function" && tab.name === name);
  const names = [...definitions.functions.keys()].sort((a, b) => getPriority(b) - getPriority(a));
  const firstBatch = names.splice(0, tab?.type === "function" ? 1 : TYPE_CHECK_BATCH_SIZE);
  await typeCheckBatch(firstBatch, isLatest);
  if (names.length > TYPE_CHECK_BATCH_SIZE)
    await new Promise((resolve) => setTimeout(resolve, REMAINING_BATCHES_DELAY_MS));
  while (names.length > 0 && isLatest())
    await typeCheckBatch(names.splice(0, TYPE_CHECK_BATCH_SIZE), isLatest);
}

/** Batches run sequentially. A batch is skipped if the files have changed since it was queued. */
function typeCheckBatch(names: readonly string[], isLatest: () => boolean): Promise<unknown> {
  const runBatch = async (): Promise<void> => {
    if (!isLatest() || names.length === 0) return;
    const result = await captureResult(() => getState().session.getTypeCheckResults(names));
    if (!isLatest()) return;
    if (result.outcome === "ok") return publishProblems(result.value);
    publishProblems(
      new Map(names.map((name) => [name, { problems: result.errors, unusedCaps: [] }])),
    );
  };
  return (typeCheckQueue = typeCheckQueue.then(() => runWithErrorToast(runBatch)));
}

/** A Function retains its previous result until it has a new one, which avoids flicker. */
function publishProblems(newResults: ReadonlyMap<string, TypeCheckResult>): void {
  const { definitions, typeCheckResults: previousResults, problems: previousProblems } = getState();
  const typeCheckResults = new Map(
    [...previousResults, ...newResults].filter(([name]) => definitions.functions.has(name)),
  );
  const allProblems = [
    ...fileAndDataProblems,
    ...[...typeCheckResults.values()].flatMap(({ problems }) => problems),
  ];
  // Deduplicate, so that a problem in a module that several Functions import is reported once.
  const problems = [
    ...new Map(allProblems.map((problem) => [JSON.stringify(problem), problem])).values(),
  ];
  setState({
    typeCheckResults,
    problems: problems.length + previousProblems.length === 0 ? previousProblems : problems,
  });
}

/** Whether the manifest has errors and yielded no kinds or Functions. */
export function isManifestUnreadable({
  problems,
  definitions: { kinds, functions },
}: SessionWorkspace): boolean {
  return kinds.size + functions.size === 0 && problems.some(({ file }) => file === MANIFEST_FILE);
}
