import {
  CircleCheck,
  CircleDashed,
  CircleX,
  FlaskConical,
  Footprints,
  GitCompareArrows,
  Play,
} from "lucide-react";
import type { ReactNode } from "react";
import {
  Badge,
  Button,
  EmptyState,
  IconButton,
  pluralize,
  ProblemList,
  Progress,
  VirtualList,
} from "../../components";
import { TryActionButton } from "../../run";
import { openDialog, revealLocation, useRingside } from "../../store";
import { formatDuration } from "../timeline/appearance";
import { isTestable } from "./is-testable";
import {
  debugTest,
  startTestRun,
  listTestPaths,
  useTestRuns,
  type VersionedTestResult,
} from "./test-runs";
import "./tests.css";

const STATUS_STYLES = {
  passed: { icon: CircleCheck, tone: "success" },
  failed: { icon: CircleX, tone: "danger" },
  "not run": { icon: CircleDashed, tone: "neutral" },
} as const;

export default function TestsPane(): ReactNode {
  const files = useRingside((state) => state.files);
  const version = useRingside((state) => state.version);
  const displayedRun = useRingside((state) => state.run);
  const { results, abortController } = useTestRuns();
  const getFailureRank = (path: string): number => Number(results.get(path)?.passed === false);
  const paths = listTestPaths(files).sort((a, b) => getFailureRank(b) - getFailureRank(a));
  const completedResults = paths.flatMap((path) => results.get(path) ?? []);
  const failedCount = completedResults.filter(({ passed }) => !passed).length;
  const saveButton = displayedRun && isTestable(displayedRun) && (
    <Button
      icon={FlaskConical}
      variant={paths.length > 0 ? "ghost" : "default"}
      className={paths.length > 0 ? "wide-only" : ""}
      onClick={() => openDialog("save-test", displayedRun)}
    >
      Save as test…
    </Button>
  );
  if (paths.length === 0) {
    return (
      <EmptyState
        icon={FlaskConical}
        title="There are no tests yet"
        action={saveButton || <TryActionButton />}
      >
        Preview an Action, and save its result as a test.
      </EmptyState>
    );
  }
  return (
    <div className="pane">
      <div className="toolbar">
        <Button icon={Play} onClick={() => void startTestRun()}>
          Run all
        </Button>
        <span className="row test-spacer" role="status">
          {completedResults.length === 0 && (
            <span className="muted">{pluralize(paths.length, "test")}</span>
          )}
          {completedResults.length > failedCount && (
            <Badge tone="success">{completedResults.length - failedCount} passed</Badge>
          )}
          {failedCount > 0 && <Badge tone="danger">{failedCount} failed</Badge>}
          {completedResults.some((result) => result.version !== version) && (
            <span className="muted truncate">The workspace has changed since this run.</span>
          )}
        </span>
        {abortController && (
          <Progress
            label="Running"
            value={completedResults.length / paths.length}
            onCancel={() => abortController.abort()}
          />
        )}
        {saveButton}
        <Button variant="ghost" icon={GitCompareArrows} onClick={() => openDialog("backtest")}>
          Backtest…
        </Button>
      </div>
      <VirtualList label="Test files" count={paths.length} estimatedRowHeight={28}>
        {(index) => <TestRow path={paths[index]!} result={results.get(paths[index]!)} />}
      </VirtualList>
    </div>
  );
}

function TestRow({
  path,
  result,
}: {
  path: string;
  result: VersionedTestResult | undefined;
}): ReactNode {
  const status = result === undefined ? "not run" : result.passed ? "passed" : "failed";
  const { icon: Icon, tone } = STATUS_STYLES[status];
  const name = path.replace(/^tests\/|\.ya?ml$/g, "");
  return (
    <>
      <div className="list-row" data-tone={tone}>
        <Icon className="toned" role="img" aria-hidden={false} aria-label={status} />
        <button type="button" className="truncate" onClick={() => revealLocation({ file: path })}>
          {name}
        </button>
        <span className="muted small numeric test-spacer">
          {result && formatDuration(result.milliseconds)}
        </span>
        <IconButton
          size="small"
          icon={Footprints}
          label="Step through this test"
          onClick={() => void debugTest(path)}
        />
        <IconButton
          size="small"
          icon={Play}
          label="Run this test"
          onClick={() => void startTestRun([path])}
        />
      </div>
      {status === "failed" && (
        <div className="test-failures">
          <ProblemList problems={result!.failures} />
        </div>
      )}
    </>
  );
}
