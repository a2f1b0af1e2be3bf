import type { Deployment } from "../../../host";

/** `2 created · 1 changed`, in the words of the diff's headings. */
export function formatEditCounts({ created, updated, deleted }: Deployment["editCounts"]): string {
  const countLabels = Object.entries({ created, changed: updated, deleted })
    .filter(([, editCount]) => editCount > 0)
    .map(([changeType, editCount]) => `${editCount.toLocaleString("en")} ${changeType}`);
  return countLabels.join(" · ") || "no edits";
}
