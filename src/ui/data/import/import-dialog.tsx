import { FileUp } from "lucide-react";
import { useEffect, useRef, useState, type ReactNode } from "react";
import type { Problem } from "../../../kernel-sim";
import {
  renameProposedKind,
  removeProposedKind,
  type KindProposal,
} from "../../../workspace/import";
import type { DialogProps } from "../../feature";
import { Banner, Button, Dialog, EmptyState, pluralize, Progress } from "../../components";
import {
  changeFilesWithUndo,
  openDialog,
  openTab,
  showToast,
  waitForFilesLoaded,
  useRingside,
} from "../../store";
import { DATA_EXTENSIONS } from "./drop-zone";
import { FileList } from "./file-list";
import "./import.css";
import { ImportProblems, ProposalEditor } from "./proposal-editor";
import { ReplaceDataBanner } from "./replace-data-banner";
import { useImport } from "./use-import";

/** `argument` is the list of files, if any have been selected. */
export default function DataImportDialog({ argument, onClose }: DialogProps): ReactNode {
  if (Array.isArray(argument) && argument.length > 0) {
    const droppedFiles = argument as readonly File[];
    const key = droppedFiles.map(({ name, lastModified }) => `${name} ${lastModified}`).join();
    return <ImportReview key={key} droppedFiles={droppedFiles} onClose={onClose} />;
  }
  return (
    <Dialog title="Import data" onClose={onClose}>
      <EmptyState
        icon={FileUp}
        title="Drop Excel, CSV or JSON files here"
        action={<ChooseFilesButton shouldOpenOnMount />}
      >
        Each file becomes a kind. Import related files together to detect the refs between them.
        Nothing is uploaded.
      </EmptyState>
    </Dialog>
  );
}

function ChooseFilesButton({ shouldOpenOnMount }: { shouldOpenOnMount?: boolean }): ReactNode {
  const inputRef = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (shouldOpenOnMount) inputRef.current?.click();
  }, [shouldOpenOnMount]);
  return (
    <>
      <Button onClick={() => inputRef.current?.click()}>Choose files…</Button>
      <input
        ref={inputRef}
        hidden
        multiple
        type="file"
        accept={DATA_EXTENSIONS.join()}
        onChange={({ target }) => openDialog("import-data", [...(target.files ?? [])])}
      />
    </>
  );
}

function ImportReview({
  droppedFiles,
  onClose,
}: {
  droppedFiles: readonly File[];
  onClose: () => void;
}): ReactNode {
  const {
    proposals = [],
    skippedFileProblems,
    replacement,
    updateProposals,
    dryRun,
    isCurrent,
    problems,
  } = useImport(droppedFiles);
  const kinds = useRingside((state) => state.definitions.kinds);
  const [selectedFile, setSelectedFile] = useState<string>();
  const proposal = proposals.find(({ file }) => file === selectedFile) ?? proposals[0];
  const getProposalProblems = ({ file }: KindProposal): Problem[] =>
    problems.filter((problem) => problem.file === file);
  const generalProblems = problems.filter(
    ({ file }) => !proposals.some((fileProposal) => fileProposal.file === file),
  );
  const invalidProposals = proposals.filter(
    (fileProposal) => getProposalProblems(fileProposal).length > 0,
  );
  const otherInvalidProposal =
    proposal && invalidProposals.includes(proposal) ? undefined : invalidProposals[0];
  const isReady = isCurrent && dryRun !== undefined && problems.length === 0;

  const acceptImport = (): void => {
    if (!isReady || proposal === undefined) return;
    const objectCount = [...dryRun.objectCounts.values()].reduce(
      (totalCount, kindObjectCount) => totalCount + kindObjectCount,
      0,
    );
    changeFilesWithUndo(
      dryRun.changes,
      `Imported ${pluralize(objectCount, "object")} of ${pluralize(proposals.length, "kind")}.`,
    );
    void waitForFilesLoaded().then(() => openTab({ type: "kind", name: proposal.kind }));
    onClose();
  };
  const renameKind = (from: string, to: string): void => {
    if (proposals.some(({ kind }) => kind === to) || kinds.has(to))
      showToast(`Kind ${to} already exists.`);
    else updateProposals(renameProposedKind(proposals, from, to));
  };

  return (
    <Dialog
      title="Import data"
      description="Review the kind proposed for each file. You can also change it later."
      size="large"
      onClose={onClose}
      footer={
        <>
          {otherInvalidProposal && (
            <button
              type="button"
              className="link grow"
              onClick={() => setSelectedFile(otherInvalidProposal.file)}
            >
              {otherInvalidProposal.kind} needs a correction
            </button>
          )}
          <Button onClick={onClose}>Cancel</Button>
          {proposals.length === 0 && problems.length > 0 ? (
            <ChooseFilesButton />
          ) : (
            <Button variant="primary" disabled={!isReady} onClick={acceptImport}>
              Import {pluralize(proposals.length || droppedFiles.length, "kind")}
            </Button>
          )}
        </>
      }
    >
      {!proposal && problems.length === 0 && (
        <Progress label={`Reading ${pluralize(droppedFiles.length, "file")}`} />
      )}
      <ImportProblems problems={generalProblems} />
      {skippedFileProblems?.map(({ file, message, fix }) => (
        <Banner key={file} tone="warning">
          {file} is skipped. {message} {fix}
        </Banner>
      ))}
      {replacement && <ReplaceDataBanner replacement={replacement} />}
      {proposal && (
        <div className="import-review">
          {proposals.length > 1 && (
            <FileList
              proposals={proposals}
              selectedProposal={proposal}
              invalidProposals={invalidProposals}
              objectCounts={dryRun?.objectCounts}
              onSelect={({ file }) => setSelectedFile(file)}
              onExclude={({ kind }) => updateProposals(removeProposedKind(proposals, kind))}
            />
          )}
          <ProposalEditor
            key={proposal.file}
            proposal={proposal}
            kinds={[...proposals.map(({ kind }) => kind), ...kinds.keys()]}
            sampleRows={dryRun?.rows.get(proposal.kind) ?? []}
            problems={getProposalProblems(proposal)}
            onChange={(updatedProposal) =>
              updateProposals(proposals.with(proposals.indexOf(proposal), updatedProposal))
            }
            onRename={(name) => renameKind(proposal.kind, name)}
          />
        </div>
      )}
    </Dialog>
  );
}
