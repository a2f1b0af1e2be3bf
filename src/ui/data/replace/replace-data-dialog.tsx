import type { ReactNode } from "react";
import type { Problem } from "../../../kernel-sim";
import { Dialog, EditSetCard, pluralize, ProblemList, Progress, type Tone } from "../../components";
import type { DialogProps } from "../../feature";
import { runWithErrorToast, useRequest, useRingside, waitForFilesLoaded } from "../../store";
import { previewReplacement, type ReplacementPreview } from "./preview-replacement";
import type { ReplacementRequest } from "./replacement-request";
import "./replace-data.css";

/** `argument` is a `ReplacementRequest`. */
export default function ReplaceDataDialog({ argument, onClose }: DialogProps): ReactNode {
  const { changes, uploadNames, onConfirm } = argument as ReplacementRequest;
  const kinds = useRingside((state) => state.definitions.kinds);
  const version = useRingside((state) => state.version);
  // Changing a file needs no grant, so neither the principal nor the ceiling restricts its review.
  const {
    value: preview,
    problems,
    loading,
  } = useRequest(`${version}`, async (session, { signal }) => {
    await waitForFilesLoaded();
    return previewReplacement(session, changes, { signal, caps: ["*"] });
  });
  const canReplace =
    preview !== undefined &&
    !loading &&
    preview.errors.length + preview.existingErrors.length === 0;
  const kindNames = [...kinds.values()]
    .filter(({ data }) => data && changes.has(data.file))
    .map(({ name }) => name);

  const confirmReplacement = (): void => {
    if (!canReplace) return;
    onClose();
    void runWithErrorToast(onConfirm);
  };
  return (
    <Dialog
      title={`Replace the data of ${kindNames.join(", ")}?`}
      description={`Nothing changes until you replace ${[...changes.keys()].join(", ")}. The edits of applied Acts are preserved.`}
      onClose={onClose}
      onSubmit={confirmReplacement}
      submit={{ label: "Replace", disabled: !canReplace }}
    >
      {problems && <ProblemList problems={problems} />}
      {!preview && !problems && <Progress label="Comparing with the current objects" />}
      {preview && <ReplacementEffects preview={preview} uploadNames={uploadNames} />}
    </Dialog>
  );
}

type UploadNames = Pick<ReplacementRequest, "uploadNames">;

function ReplacementEffects({
  preview: { edits, errors, existingErrors, warnings, pendingEditCount },
  uploadNames,
}: UploadNames & { preview: ReplacementPreview }): ReactNode {
  const problemGroups = [
    { title: "Errors", tone: "danger", problems: errors },
    { title: "Existing errors in other files", tone: "danger", problems: existingErrors },
    { title: "Warnings", tone: "warning", problems: warnings },
  ] as const;
  const hasDiff = edits.length > 0 || errors.length + existingErrors.length === 0;
  return (
    <>
      {problemGroups.map((group) => (
        <ProblemGroup key={group.title} {...group} uploadNames={uploadNames} />
      ))}
      {hasDiff && pendingEditCount > 0 && (
        <p className="muted">
          The diff shows only this replacement, without{" "}
          {pluralize(pendingEditCount, "pending edit")} from earlier changes to the data files.
        </p>
      )}
      {hasDiff && <EditSetCard edits={edits} emptyMessage="This replacement changes no objects." />}
    </>
  );
}

function ProblemGroup(
  props: UploadNames & { title: string; tone: Tone; problems: readonly Problem[] },
): ReactNode {
  const { title, tone, problems, uploadNames } = props;
  if (problems.length === 0) return null;
  return (
    <section className="replacement-problems" aria-label={title} data-tone={tone} tabIndex={0}>
      <h3 className="toned">
        {title}
        {tone === "danger" && " prevent this replacement"}
      </h3>
      <ProblemList
        problems={problems}
        tone={tone}
        getFileLabel={(path) => uploadNames?.get(path) ?? path}
      />
    </section>
  );
}
