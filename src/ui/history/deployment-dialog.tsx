import type { ReactNode } from "react";
import type { Deployment } from "../../host";
import {
  Banner,
  Dialog,
  EditSetCard,
  formatEditCounts,
  formatTime,
  pluralize,
  ProblemList,
  Progress,
} from "../components";
import type { DialogProps } from "../feature";
import { useRequest } from "../store";
import { CAUSE_LABELS } from "./cause-labels";

/** Displays the edit-set of the committed deployment `argument`. */
export default function DeploymentDialog({ argument, onClose }: DialogProps): ReactNode {
  const { number, cause, time, editCounts } = argument as Deployment;
  const { value: edits, problems } = useRequest(`${number}`, (session, options) =>
    session.getDeploymentEdits(number, options),
  );
  const editCount = editCounts.created + editCounts.updated + editCounts.deleted;
  return (
    <Dialog
      title={`Deployment ${number}`}
      description={[formatEditCounts(editCounts), CAUSE_LABELS[cause], formatTime(time)].join(
        " · ",
      )}
      onClose={onClose}
    >
      {problems && <ProblemList problems={problems} />}
      {!edits && !problems && <Progress label="Reading the edit-set" />}
      {edits && edits.length < editCount && (
        <Banner tone="info">
          Only the first {edits.length.toLocaleString("en")} of {pluralize(editCount, "edit")} are
          shown.
        </Banner>
      )}
      {edits && <EditSetCard edits={edits} emptyMessage="This deployment changed no objects." />}
    </Dialog>
  );
}
