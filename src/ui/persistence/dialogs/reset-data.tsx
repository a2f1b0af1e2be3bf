import type { ReactNode } from "react";
import type { DialogProps } from "../../feature";
import { Dialog, pluralize } from "../../components";
import { runWithErrorToast, useRingside } from "../../store";
import { TRASH_RETENTION_DAYS, resetData } from "../workspace-commands";

export default function ResetDataDialog({ onClose }: DialogProps): ReactNode {
  const appliedCount = useRingside((state) => state.position);
  return (
    <Dialog
      title="Reset the data?"
      size="small"
      description={`The objects are reset to the contents of the data files, and History (${pluralize(appliedCount, "applied Act")}) is cleared. Your code is unchanged. A copy of the workspace stays in the trash for ${TRASH_RETENTION_DAYS} days.`}
      onClose={onClose}
      onSubmit={() => void runWithErrorToast(resetData)}
      submit={{ label: "Reset", danger: true }}
    />
  );
}
