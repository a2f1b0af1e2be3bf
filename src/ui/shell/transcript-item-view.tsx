import { Check, Footprints } from "lucide-react";
import { memo, type ReactNode } from "react";
import { countEdits, isCommand, type ShellReply } from "../../host/shell";
import { type ActRecord, type Problem } from "../../kernel-sim";
import {
  Badge,
  Button,
  EditSetDiff,
  EditView,
  formatCallResult,
  formatValueSummary,
  JsonView,
  OUTCOME_STYLES,
  OutcomeBadge,
  pluralize,
  ProblemList,
  Progress,
} from "../components";
import { startReplay, showPane } from "../store";
import type { TranscriptItem } from "./shell-controller";

/** More edits than this are displayed in a scrolling box. */
const MAX_INLINE_EDITS = 5;
/** Applies to Calls and to logs separately. Further lines are only counted. */
const MAX_LINES = 50;

interface TranscriptItemViewProps {
  readonly item: TranscriptItem;
  /** The button that commits the unapplied edits, if it belongs to this item. */
  readonly commitButton?: ReactNode;
}

export const TranscriptItemView = memo(function TranscriptItemContent({
  item: { entry, reply },
  commitButton,
}: TranscriptItemViewProps): ReactNode {
  return (
    <article className="shell-item">
      <div className="row shell-heading">
        <pre className="shell-entry grow">{entry}</pre>
        {reply?.block && !isCommand(entry) && (
          <span className="muted small">block {reply.block}</span>
        )}
      </div>
      {reply ? (
        <ReplyView reply={reply} commitButton={commitButton} />
      ) : (
        <Progress label="Running" />
      )}
    </article>
  );
});

function ReplyView({
  reply,
  commitButton,
}: {
  reply: ShellReply;
  commitButton: ReactNode;
}): ReactNode {
  const { outcome, value, text, record, errors = [], warnings = [] } = reply;
  return (
    <>
      {record && <Effects record={record} />}
      {warnings.length > 0 && (
        <ProblemList problems={warnings.map(inlineBlockLocation)} tone="warning" />
      )}
      {outcome !== "ok" && (
        <div className="shell-failure">
          <OutcomeBadge outcome={outcome} />
          <ProblemList
            problems={errors.map(inlineBlockLocation)}
            tone={OUTCOME_STYLES[outcome].tone}
          />
        </div>
      )}
      {text && <pre>{text}</pre>}
      {value !== undefined && <JsonView value={value} expandedDepth={2} />}
      <div className="row shell-footer">
        {commitButton}
        {record && countEdits(record) > 0 && <RecordSummary record={record} />}
      </div>
    </>
  );
}

function Effects({ record: { logs, calls, edits, applied } }: { record: ActRecord }): ReactNode {
  // The effects of an applied Act were already displayed with its block.
  if (applied) return null;
  const hiddenLineCount =
    Math.max(0, logs.length - MAX_LINES) + Math.max(0, calls.length - MAX_LINES);
  return (
    <>
      {logs.slice(0, MAX_LINES).map(({ text }, index) => (
        <pre key={index} className="muted">
          {text}
        </pre>
      ))}
      {calls.slice(0, MAX_LINES).map((call, index) => (
        <pre key={index} className="muted" data-tone="call">
          <span className="toned">⇢ {call.op}</span> {formatValueSummary(call.input)} →{" "}
          {formatCallResult(call)} ({call.mode})
        </pre>
      ))}
      {hiddenLineCount > 0 && (
        <p className="muted small">… and {pluralize(hiddenLineCount, "more line")}</p>
      )}
      {edits.length > MAX_INLINE_EDITS ? (
        <div className="card shell-diff shell-diff-long">
          <EditSetDiff edits={edits} />
        </div>
      ) : (
        edits.length > 0 && (
          <div className="card shell-diff">
            {edits.map((edit) => (
              <EditView key={`${edit.kind} ${edit.id}`} edit={edit} />
            ))}
          </div>
        )
      )}
    </>
  );
}

function RecordSummary({ record }: { record: ActRecord }): ReactNode {
  const showTimeline = async (): Promise<void> => {
    if (await startReplay(record.id)) showPane("Timeline");
  };
  return (
    <>
      {record.applied && (
        <Badge tone="success" icon={Check}>
          Applied {pluralize(countEdits(record), "edit")}
        </Badge>
      )}
      <Button size="small" variant="ghost" icon={Footprints} onClick={() => void showTimeline()}>
        See its timeline
      </Button>
    </>
  );
}

/** A shell block is not a file that can be opened, so its location moves into the message. */
function inlineBlockLocation(problem: Problem): Problem {
  const { file, line, message } = problem;
  if (!file?.startsWith("block ")) return problem;
  return {
    ...problem,
    file: undefined,
    message: line === undefined ? message : `${message} (${file}, line ${line})`,
  };
}
