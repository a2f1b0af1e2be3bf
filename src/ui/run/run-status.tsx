import { CircleCheck, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import type { ActRecord, FailureOutcome } from "../../kernel-sim";
import { Banner, Button, OUTCOME_STYLES, ProblemList } from "../components";
import {
  openDialog,
  repeatPreview,
  showPane,
  getStaleReason,
  useRingside,
  type DisplayedRun,
} from "../store";
import { refreshPreview } from "./run-commands";

const HEADLINES: Readonly<Record<FailureOutcome, string>> = {
  refused: "Refused by a rule",
  invalid: "Invalid input or workspace",
  failed: "Failed with an error",
  conflict: "Not committed: conflict",
  diverged: "Diverged from the record",
  denied: "Permission denied",
  limit: "Limit reached",
  stopped: "Stopped before completion",
};

const STALE_MESSAGES = {
  code: "The workspace has changed since this ran.",
  data: "The data has changed since this ran.",
  input: "The input has changed since this ran.",
  settings: "The settings have changed since this ran.",
};

/** The status of the current run, and the suggested next step. */
export function RunStatus({ run }: { run: DisplayedRun }): ReactNode {
  const { record, origin, difference } = run;
  const staleReason = useRingside(getStaleReason);
  const isRefreshing = useRingside((state) => state.pendingOperation !== undefined);
  const nextStep = origin === "preview" && getNextStep(record);
  return (
    <div className="run-status">
      {staleReason && (
        <Banner
          tone="warning"
          icon={RefreshCw}
          actions={
            <Button size="small" disabled={isRefreshing} onClick={() => void refreshPreview()}>
              Run again
            </Button>
          }
        >
          {STALE_MESSAGES[staleReason]}
        </Banner>
      )}
      {origin === "preview" && record.applied && (
        <Banner
          tone="success"
          icon={CircleCheck}
          actions={
            <Button size="small" onClick={() => showPane("History")}>
              See in History
            </Button>
          }
        >
          <strong>Applied</strong>
        </Banner>
      )}
      {origin === "replay" && !difference && (
        <Banner
          tone="success"
          icon={CircleCheck}
          actions={
            <Button size="small" onClick={() => showPane("Timeline")}>
              See its timeline
            </Button>
          }
        >
          Replayed with the same result. No Call was sent.
        </Banner>
      )}
      {record.until !== undefined && (
        <Banner>Only part of the recipe ran, so this cannot be applied.</Banner>
      )}
      {difference && <RunErrors outcome="diverged" record={{ ...record, errors: [difference] }} />}
      {record.outcome !== "ok" && !(difference && record.outcome === "diverged") && (
        <RunErrors outcome={record.outcome} record={record}>
          {nextStep && (
            <Button size="small" onClick={() => void nextStep.run()}>
              {nextStep.label}
            </Button>
          )}
        </RunErrors>
      )}
      {record.warnings && (
        <div className="run-problems" data-tone="warning">
          <ProblemList problems={record.warnings} tone="warning" />
        </div>
      )}
    </div>
  );
}

function RunErrors(props: {
  outcome: FailureOutcome;
  record: ActRecord;
  children?: ReactNode;
}): ReactNode {
  const { outcome, record, children } = props;
  const { tone, icon: Icon } = OUTCOME_STYLES[outcome];
  return (
    <div className="run-problems" data-tone={tone} role="alert">
      <h2 className="row toned">
        <Icon />
        {HEADLINES[outcome]}
      </h2>
      <ProblemList problems={record.errors ?? []} tone={tone} />
      {children}
    </div>
  );
}

function getNextStep({
  outcome,
  errors = [],
}: ActRecord): { label: string; run: () => unknown } | undefined {
  const hasErrorCode = (expectedCode: string): boolean =>
    errors.some(({ code }) => code === expectedCode);
  if (outcome === "limit") return { label: "Change the limits", run: () => openDialog("settings") };
  if (hasErrorCode("capability-not-allowed"))
    return { label: "Change the capabilities", run: () => openDialog("settings", "Capabilities") };
  if (outcome !== "conflict") return undefined;
  return hasErrorCode("call-unknown")
    ? { label: "Send it again", run: () => repeatPreview({ resend: true }) }
    : { label: "Make a new preview", run: repeatPreview };
}
