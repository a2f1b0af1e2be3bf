import { Download, RefreshCw, Trash2, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Problem } from "../../kernel-sim";
import { Banner, Button, IconButton, type ButtonProps } from "../components";
import { runWithErrorToast, revealLocation } from "../store";
import { exportWorkspace } from "./export-zip";
import { getOpenWorkspace } from "./workspace-handle";
import { restoreWorkspace, switchWorkspace } from "./workspace-commands";
import { setNotices, useNotices, type PersistenceNotices } from "./notices";
import { updateWorkspace } from "./store/workspaces";

async function dismissSkippedFiles(): Promise<void> {
  await updateWorkspace(getOpenWorkspace().id, { leftOut: undefined });
  setNotices({ skippedFiles: undefined });
}

export function NoticeBanners(): ReactNode {
  const { saveError, openError, skippedFiles, conflict, deletedWorkspace, applyUpdate } =
    useNotices();
  return (
    <>
      {saveError && (
        <Banner
          tone="danger"
          actions={
            <>
              {/* A served directory's journal is safe on disk, and unreachable now. */}
              <ActionButton
                icon={Download}
                onRun={() => exportWorkspace(getOpenWorkspace().storageType !== "directory")}
              >
                Export
              </ActionButton>
              {getOpenWorkspace().storageType === "browser" && (
                <ActionButton onRun={getOpenWorkspace().flush}>Try again</ActionButton>
              )}
            </>
          }
        >
          <ProblemText problem={saveError} />
        </Banner>
      )}
      {openError && (
        <Banner tone="danger" actions={<DismissButton notice="openError" />}>
          <ProblemText problem={openError} /> The workspace below is a different one.
        </Banner>
      )}
      {skippedFiles && (
        <Banner
          tone="warning"
          actions={<ActionButton onRun={dismissSkippedFiles}>Got it</ActionButton>}
        >
          {skippedFiles.map((problem) => (
            <p key={problem.code}>
              <ProblemText problem={problem} />
            </p>
          ))}
        </Banner>
      )}
      {conflict && (
        <Banner
          tone="warning"
          actions={
            <>
              <ActionButton onRun={() => revealLocation({ file: conflict.copyPath })}>
                Show it
              </ActionButton>
              <DismissButton notice="conflict" />
            </>
          }
        >
          The same lines of <code>{conflict.path}</code> were changed elsewhere as you typed. The
          other version is saved in <code>{conflict.copyPath}</code>.
        </Banner>
      )}
      {deletedWorkspace && (
        <Banner
          tone="neutral"
          icon={Trash2}
          actions={
            <>
              <ActionButton
                onRun={() =>
                  restoreWorkspace(deletedWorkspace.id).then(() =>
                    switchWorkspace(deletedWorkspace.id),
                  )
                }
              >
                Undo
              </ActionButton>
              <DismissButton notice="deletedWorkspace" />
            </>
          }
        >
          <strong>{deletedWorkspace.name}</strong> is in the trash.
        </Banner>
      )}
      {applyUpdate && (
        <Banner
          icon={RefreshCw}
          actions={
            <>
              <ActionButton onRun={applyUpdate}>Reload</ActionButton>
              <DismissButton notice="applyUpdate" />
            </>
          }
        >
          A new release of Ringside is ready. Reloading preserves your work.
        </Banner>
      )}
    </>
  );
}

function ProblemText({ problem }: { problem: Problem }): ReactNode {
  return (
    <>
      <strong>{problem.message}</strong> {problem.fix}
    </>
  );
}

function ActionButton({ onRun, ...rest }: ButtonProps & { onRun: () => unknown }): ReactNode {
  return <Button size="small" onClick={() => void runWithErrorToast(onRun)} {...rest} />;
}

function DismissButton({ notice }: { notice: keyof PersistenceNotices }): ReactNode {
  return (
    <IconButton
      size="small"
      icon={X}
      label="Dismiss"
      onClick={() => setNotices({ [notice]: undefined })}
    />
  );
}
