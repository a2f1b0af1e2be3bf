import type { ReactNode } from "react";
import { Dialog, EditSetCard, ProblemList, Progress } from "../components";
import type { DialogProps } from "../feature";
import { useRequest, useRingside } from "../store";

/** Displays what the data files change in the journal's objects. */
export default function PendingDeploymentDialog({ onClose }: DialogProps): ReactNode {
  const isPinned = useRingside((state) => state.pendingDeployment?.isPinned);
  const { value: preview, problems = preview?.errors ?? [] } = useRequest("", (session, options) =>
    session.previewDeployment(options),
  );
  const nextStep = isPinned
    ? "The journal is pinned, so only ringside deploy commits them."
    : "Applying the next Act commits them.";
  return (
    <Dialog
      title="Pending deployment"
      description={`The data files make these changes, which tables and previews already include. ${nextStep}`}
      onClose={onClose}
    >
      {problems.length > 0 ? (
        <ProblemList problems={problems} />
      ) : preview ? (
        <EditSetCard edits={preview.edits} emptyMessage="The data files change no objects." />
      ) : (
        <Progress label="Comparing the data files with the journal" />
      )}
    </Dialog>
  );
}
