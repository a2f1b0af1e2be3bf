import { Ellipsis, GitCompareArrows } from "lucide-react";
import { useEffect, useMemo, useRef, type ReactNode } from "react";
import { RUN_ACTIONS } from "../features";
import {
  Badge,
  Button,
  EditSetDiff,
  EmptyState,
  formatEffects,
  IconButton,
  Menu,
  MenuItem,
  OutcomeBadge,
  PHONE_MEDIA_QUERY,
  pluralize,
  Progress,
} from "../components";
import {
  getEditsUpToSelection,
  setRunSelection,
  getStaleReason,
  stopRun,
  useRingside,
  type DisplayedRun,
} from "../store";
import { RunDetails } from "./run-details";
import { RunStatus } from "./run-status";

const PROGRESS_LABELS = { preview: "Running", apply: "Committing", replay: "Replaying" };
const ORIGIN_LABELS = { preview: undefined, replay: "Replay", fork: "Fork", test: "Test" };

export function RunResult(): ReactNode {
  const displayedRun = useRingside((state) => state.run);
  const activeTask = useRingside((state) => state.pendingOperation);
  const isStale = useRingside((state) => getStaleReason(state) !== undefined);
  return (
    <section
      className="result"
      aria-label="Result"
      aria-busy={activeTask !== undefined}
      data-stale={isStale}
      data-tour="result"
    >
      {activeTask && (
        <div className="result-progress">
          <Progress label={PROGRESS_LABELS[activeTask]} onCancel={stopRun} />
        </div>
      )}
      {displayedRun && (
        <RunSummary
          key={`summary ${displayedRun.record.id}`}
          run={displayedRun}
          isStale={isStale}
        />
      )}
      {displayedRun && <RunStatus run={displayedRun} />}
      <section className="pane result-edits" aria-label="Edit-set">
        {displayedRun ? (
          <RunEdits key={displayedRun.record.id} run={displayedRun} />
        ) : (
          <EmptyState icon={GitCompareArrows} title="No preview yet">
            Preview shows every change that the Action would make. Nothing changes until you apply
            it.
          </EmptyState>
        )}
      </section>
      {displayedRun && (
        <RunDetails
          key={displayedRun.record.id}
          record={displayedRun.record}
          isPast={displayedRun.origin !== "preview"}
        />
      )}
    </section>
  );
}

function RunSummary({
  run: displayedRun,
  isStale,
}: {
  run: DisplayedRun;
  isStale: boolean;
}): ReactNode {
  const { record, origin } = displayedRun;
  const selectedAction = useRingside((state) => state.action);
  const actions = RUN_ACTIONS.filter(({ isAvailable }) => isAvailable?.(displayedRun) ?? true);
  const summaryParts = [record.action !== selectedAction && record.action, formatEffects(record)];
  const summaryRef = useRef<HTMLDivElement>(null);
  // On a phone the form may fill the screen. A preview scrolls minimally, so Apply stays visible.
  useEffect(() => {
    if (matchMedia(PHONE_MEDIA_QUERY).matches)
      summaryRef.current?.scrollIntoView({ block: origin === "preview" ? "nearest" : "start" });
  }, [origin]);
  return (
    <div ref={summaryRef} className="result-summary">
      <div className="row grow" role="status">
        <OutcomeBadge outcome={record.outcome} />
        <span className="truncate grow numeric">{summaryParts.filter(Boolean).join(" · ")}</span>
        {isStale && <Badge tone="warning">stale</Badge>}
        {ORIGIN_LABELS[origin] && <Badge tone="accent">{ORIGIN_LABELS[origin]}</Badge>}
      </div>
      {actions.length > 0 && (
        <Menu
          align="end"
          trigger={<IconButton icon={Ellipsis} size="small" label="More for this run" />}
        >
          {actions.map((action) => (
            <MenuItem
              key={action.label}
              icon={action.icon}
              onSelect={() => action.run(displayedRun)}
            >
              {action.label}
            </MenuItem>
          ))}
        </Menu>
      )}
    </div>
  );
}

function RunEdits({ run: displayedRun }: { run: DisplayedRun }): ReactNode {
  const selection = useRingside((state) => state.selection);
  const edits = useMemo(
    () => (selection ? getEditsUpToSelection(displayedRun, selection) : displayedRun.record.edits),
    [displayedRun, selection],
  );
  const { outcome, redacted } = displayedRun.record;
  const emptyMessage = outcome === "ok" ? "This Act changes no objects." : "Nothing was changed.";
  return (
    <>
      {selection && (
        <div className="result-partial">
          <span className="grow">{pluralize(edits.length, "edit")} up to this step</span>
          <Button variant="ghost" size="small" onClick={() => setRunSelection(undefined)}>
            Show all
          </Button>
        </div>
      )}
      {edits.length > 0 && <EditSetDiff edits={edits} />}
      {edits.length === 0 && !selection && !redacted?.edits && (
        <p className="result-note">{emptyMessage}</p>
      )}
      {Boolean(redacted?.edits) && (
        <p className="result-note">
          {pluralize(redacted?.edits ?? 0, "edit")} that this principal may not read.
        </p>
      )}
    </>
  );
}
