import { create } from "zustand";
import type { TestResult } from "../../../host";
import { runWithErrorToast, getState, executeRun, showPane, waitForFilesLoaded } from "../../store";

/** A test's latest result, with the workspace version that it ran on. */
export type VersionedTestResult = TestResult & { readonly version: string };

interface TestRunState {
  readonly results: ReadonlyMap<string, VersionedTestResult>;
  readonly abortController?: AbortController | undefined;
}

export const useTestRuns = create<TestRunState>(() => ({ results: new Map() }));

export function listTestPaths(files: ReadonlyMap<string, string>): string[] {
  return [...files.keys()].filter((path) => /^tests\/.+\.ya?ml$/.test(path)).sort();
}

/** Runs the tests in `files` (default: all) and stores the results for the Tests pane. */
export async function startTestRun(files?: readonly string[]): Promise<void> {
  await waitForFilesLoaded();
  const { session } = getState();
  const { version } = session.workspace;
  const controller = new AbortController();
  useTestRuns.getState().abortController?.abort();
  useTestRuns.setState(({ results }) => ({
    abortController: controller,
    results: new Map([...results].filter(([path]) => files && !files.includes(path))),
  }));
  const handleResult = (result: TestResult): void => {
    if (controller.signal.aborted) return;
    const versionedResult = { ...result, version };
    useTestRuns.setState(({ results }) => ({
      results: new Map(results).set(result.file, versionedResult),
    }));
  };
  await runWithErrorToast(() =>
    session.runTests({ files, onResult: handleResult, signal: controller.signal }),
  );
  if (useTestRuns.getState().abortController === controller)
    useTestRuns.setState({ abortController: undefined });
}

/** Runs one test and shows its Act in the run panel and the timeline. */
export async function debugTest(path: string): Promise<void> {
  const replayRun = await executeRun("replay", async (signal) => {
    const [result] = await getState().session.runTests({ files: [path], trace: true, signal });
    return result && { record: result.record, origin: "test", timeline: result.timeline ?? [] };
  });
  if (replayRun) showPane("Timeline");
}
