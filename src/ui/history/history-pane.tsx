import { Bookmark, History, RotateCcw, Undo2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { ActSummary } from "../../host";
import { BUILT_IN_ACTIONS } from "../../kernel-sim";
import {
  Badge,
  Button,
  EmptyState,
  formatTime,
  IconButton,
  OutcomeBadge,
  pluralize,
  ProblemList,
  Progress,
  VirtualList,
} from "../components";
import { TryActionButton } from "../run";
import { startPreview, startReplay, setState, useRequest, useRingside } from "../store";
import { DeploymentRow, PendingDeploymentRow } from "./deployment-row";
import { readHistoryListing } from "./history-entries";
import "./history.css";

const PAGE_SIZE = 100;

export default function HistoryPane(): ReactNode {
  const [actLimit, setActLimit] = useState(PAGE_SIZE);
  const { value: listing, problems } = useRequest(`${actLimit}`, (session, options) =>
    readHistoryListing(session, actLimit, options),
  );
  const pendingDeployment = useRingside((state) => state.pendingDeployment);
  if (problems)
    return (
      <div className="scroll padded">
        <ProblemList problems={problems} />
      </div>
    );
  if (listing === undefined) return <Progress label="Reading the journal" />;
  const { entries, hasOlderActs, canReadDeployments } = listing;
  const hasPendingEdits = Object.values(pendingDeployment?.editCounts ?? {}).some(Boolean);
  const pendingRow = canReadDeployments && hasPendingEdits && pendingDeployment && (
    <PendingDeploymentRow {...pendingDeployment} />
  );
  if (entries.length === 0 && !pendingRow) {
    return (
      <EmptyState icon={History} title="Nothing has been applied yet" action={<TryActionButton />}>
        Preview an Action and apply it. Each Act is listed here, to replay or to revert.
      </EmptyState>
    );
  }
  const showOlderRow = (
    <div className="history-row">
      <Button size="small" onClick={() => setActLimit(actLimit * 3)}>
        Show older
      </Button>
    </div>
  );
  const firstEntryIndex = pendingRow ? 1 : 0;
  const renderRow = (index: number): ReactNode => {
    if (index < firstEntryIndex) return pendingRow;
    const entry = entries[index - firstEntryIndex];
    if (entry === undefined) return showOlderRow;
    return "act" in entry ? <ActRow {...entry} /> : <DeploymentRow {...entry} />;
  };
  return (
    <VirtualList
      label="Acts and deployments, newest first"
      count={firstEntryIndex + entries.length + (hasOlderActs ? 1 : 0)}
      estimatedRowHeight={35}
    >
      {renderRow}
    </VirtualList>
  );
}

function ActRow({ act }: { act: ActSummary }): ReactNode {
  const isSelected = useRingside((state) => state.run?.record.id === act.id);
  const previewRevert = (target: string): void => {
    setState({ screen: "run" });
    void startPreview({
      actionRequest: { action: BUILT_IN_ACTIONS.revert, input: { act: target } },
    });
  };
  const replayAct = (): void => {
    setState({ screen: "run" });
    void startReplay(act.id);
  };
  const { snapshot } = act;
  return (
    <div className="history-row" data-selected={isSelected}>
      <span className="history-position muted numeric">{act.applied ? act.base + 1 : "–"}</span>
      <strong className="history-action truncate">{act.action}</strong>
      {act.applied ? (
        <Badge tone="success" className="history-detail">
          applied
        </Badge>
      ) : act.outcome === "ok" ? (
        <Badge>not applied</Badge>
      ) : (
        <OutcomeBadge outcome={act.outcome} />
      )}
      {act.unknown.length > 0 && (
        <Badge tone="warning" title={act.unknown.join(", ")}>
          {pluralize(act.unknown.length, "Call")} unknown
        </Badge>
      )}
      <span className="muted grow truncate history-detail">
        {pluralize(act.edits, "edit")} · {pluralize(act.calls, "Call")} · {act.principal}
      </span>
      <time className="muted numeric history-time" dateTime={act.time}>
        {formatTime(act.time)}
      </time>
      <span className="history-buttons">
        {snapshot && (
          <IconButton
            size="small"
            icon={Bookmark}
            label="Return to the snapshot before this Act…"
            onClick={() => previewRevert(snapshot)}
          />
        )}
        <Button size="small" icon={RotateCcw} onClick={replayAct}>
          Replay
        </Button>
        <Button
          size="small"
          icon={Undo2}
          disabled={!act.applied}
          onClick={() => previewRevert(act.id)}
        >
          Revert…
        </Button>
      </span>
    </div>
  );
}
