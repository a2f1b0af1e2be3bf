import type { ReactNode } from "react";
import type { DataFileReplacement } from "../../../workspace/import";
import { Banner, Button } from "../../components";
import { changeFilesWithUndo, openTab } from "../../store";
import { openReplacementReview } from "../replace/replacement-request";

/** Offers to replace a kind's data when an uploaded file has the name of its data file. */
export function ReplaceDataBanner({
  replacement,
}: {
  replacement: DataFileReplacement;
}): ReactNode {
  const { kinds, changes, uploadNames } = replacement;
  const [kindName] = kinds;
  if (kindName === undefined) return null;
  const replaceData = (): void => {
    changeFilesWithUndo(changes, `Replaced ${[...changes.keys()].join(", ")}`);
    openTab({ type: "kind", name: kindName });
  };
  const replaceButton = (
    <Button
      size="small"
      onClick={() => openReplacementReview({ changes, uploadNames, onConfirm: replaceData })}
    >
      Replace {kinds.length > 1 ? "their" : "its"} data instead
    </Button>
  );
  return (
    <Banner actions={replaceButton}>
      This looks like newer data for {kinds.join(", ")}. You review the changes before they are
      made.
    </Banner>
  );
}
