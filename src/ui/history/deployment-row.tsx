import { FileClock, FileInput } from "lucide-react";
import type { ReactNode } from "react";
import type { Deployment } from "../../host";
import { Badge, formatEditCounts, formatTime } from "../components";
import { openDialog, type PendingDeployment } from "../store";
import { CAUSE_LABELS } from "./cause-labels";

export function DeploymentRow({ deployment }: { deployment: Deployment }): ReactNode {
  const { number, cause, time, editCounts } = deployment;
  return (
    <button
      type="button"
      className="history-row history-deployment"
      aria-haspopup="dialog"
      onClick={() => openDialog("deployment", deployment)}
    >
      <span className="history-position">
        <FileInput />
      </span>
      <span className="history-action">Deployment {number}</span>
      <span className="grow truncate numeric">
        {formatEditCounts(editCounts)} · {CAUSE_LABELS[cause]}
      </span>
      <time className="numeric history-time" dateTime={time}>
        {formatTime(time)}
      </time>
    </button>
  );
}

export function PendingDeploymentRow({ editCounts, isPinned }: PendingDeployment): ReactNode {
  return (
    <button
      type="button"
      className="history-row history-deployment"
      aria-haspopup="dialog"
      onClick={() => openDialog("pending-deployment")}
    >
      <span className="history-position">
        <FileClock />
      </span>
      <span className="history-action">Deployment</span>
      <Badge tone="warning">pending</Badge>
      <span className="grow truncate numeric">
        {formatEditCounts(editCounts)} ·{" "}
        {isPinned ? "the journal is pinned" : "commits with the next Act"}
      </span>
    </button>
  );
}
