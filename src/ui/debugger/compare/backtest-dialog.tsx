import { CircleCheck, Footprints, History } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { BacktestResult, Replay } from "../../../host";
import type { DialogProps } from "../../feature";
import {
  Banner,
  Button,
  Dialog,
  EmptyState,
  formatValueSummary,
  formatTime,
  OutcomeBadge,
  pluralize,
  ProblemList,
  Progress,
  Select,
  VirtualList,
} from "../../components";
import { getState, useRequest, useRingside } from "../../store";
import { Comparison } from "./comparison";
import { showFork } from "./show-fork";

const ALL_ACTIONS = "";
const MAX_VISIBLE_ROWS = 4.5;

/** Re-evaluates applied Acts on the current code, and lists those whose result differs. */
export default function BacktestDialog({ argument, onClose }: DialogProps): ReactNode {
  const actions = useRingside((state) => state.definitions.actions);
  const [action, setAction] = useState(
    typeof argument === "string" && actions.has(argument) ? argument : ALL_ACTIONS,
  );
  const [progress, setProgress] = useState<number>();
  const { value, problems, loading } = useRequest(action, (session, options) =>
    session.backtest({
      ...options,
      current: true,
      ...(action !== ALL_ACTIONS && { actions: [action] }),
      onProgress: (doneCount, totalCount) =>
        setProgress(Math.floor((doneCount / totalCount) * 50) / 50),
    }),
  );
  return (
    <Dialog
      title="Backtest"
      description="Each applied Act is re-evaluated on the current code, with its original data and recorded Call results. Nothing is sent."
      size="large"
      onClose={onClose}
    >
      <div className="row">
        <Select
          aria-label="Acts to backtest"
          value={action}
          options={[{ value: ALL_ACTIONS, label: "All Acts" }, ...actions.keys()]}
          onChange={setAction}
        />
      </div>
      {loading && <Progress label="Backtesting" value={progress} onCancel={onClose} />}
      {!loading && problems && <ProblemList problems={problems} />}
      {!loading && value && <BacktestReport backtest={value} />}
    </Dialog>
  );
}

function BacktestReport({
  backtest: { total, diverged },
}: {
  backtest: BacktestResult;
}): ReactNode {
  const [selectedIndex, setSelectedIndex] = useState(0);
  const selectedReplay = diverged[selectedIndex];
  if (total === 0) {
    return (
      <EmptyState icon={History} title="There are no past Acts to test against">
        Apply an Act. After you edit its code, a backtest shows whether it would now end
        differently.
      </EmptyState>
    );
  }
  if (selectedReplay === undefined) {
    return (
      <EmptyState icon={CircleCheck} title={`${pluralize(total, "Act")} would end the same`}>
        The current code produces the same Calls, edits and values.
      </EmptyState>
    );
  }
  return (
    <>
      <h3 role="status">
        {diverged.length.toLocaleString("en")} of {pluralize(total, "Act")} would end differently
      </h3>
      <div
        className="card backtest-acts"
        style={{
          height: `calc(var(--control) * ${Math.min(diverged.length, MAX_VISIBLE_ROWS)} + 2px)`,
        }}
      >
        <VirtualList label="Acts that differ" count={diverged.length} estimatedRowHeight={28}>
          {(row) => (
            <ActRow
              replay={diverged[row]!}
              isSelected={row === selectedIndex}
              onSelect={() => setSelectedIndex(row)}
            />
          )}
        </VirtualList>
      </div>
      <Banner
        tone="warning"
        actions={
          <Button size="small" icon={Footprints} onClick={() => void debugReplay(selectedReplay)}>
            Step through
          </Button>
        }
      >
        {selectedReplay.difference?.message}
      </Banner>
      <Comparison
        key={selectedIndex}
        originalRecord={selectedReplay.original}
        otherRecord={selectedReplay.record}
        otherTitle="On the current code"
      />
    </>
  );
}

function debugReplay({ original }: Replay): Promise<void> {
  const { session, principal } = getState();
  const options = { principal, current: true, trace: true };
  return showFork((signal) => session.fork(original.id, undefined, { ...options, signal }));
}

function ActRow({
  replay,
  isSelected,
  onSelect,
}: {
  replay: Replay;
  isSelected: boolean;
  onSelect: () => void;
}): ReactNode {
  const { original, record } = replay;
  return (
    <button type="button" className="list-row" aria-current={isSelected} onClick={onSelect}>
      <strong className="truncate">{original.action}</strong>
      <span className="mono muted truncate grow">{formatValueSummary(original.input)}</span>
      <span className="muted small truncate wide-only">{formatTime(original.time)}</span>
      <OutcomeBadge outcome={record.outcome} />
    </button>
  );
}
