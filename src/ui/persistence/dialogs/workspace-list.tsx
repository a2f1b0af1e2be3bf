import { Trash2 } from "lucide-react";
import { useReducer, useState, type ReactNode } from "react";
import { Badge, Button, Dialog, formatTime, IconButton } from "../../components";
import { runWithErrorToast } from "../../store";
import { getOpenWorkspace } from "../workspace-handle";
import {
  TRASH_RETENTION_DAYS,
  purgeWorkspace,
  moveToTrash,
  restoreWorkspace,
  switchWorkspace,
} from "../workspace-commands";
import type { WorkspaceEntry } from "../store/database";
import { listWorkspaces } from "../store/workspaces";
import { useStoredValue } from "../use-stored";

/** The workspaces in this browser, including those in the trash. */
export function WorkspaceList({ onClose }: { onClose: () => void }): ReactNode {
  const [revision, incrementRevision] = useReducer(
    (previousRevision: number) => previousRevision + 1,
    0,
  );
  const [entryToErase, setEntryToErase] = useState<WorkspaceEntry>();
  const entries = useStoredValue(revision, listWorkspaces) ?? [];
  const activeEntries = entries.filter(({ deletedAt }) => !deletedAt);
  const trashedEntries = entries.filter(({ deletedAt }) => deletedAt);
  const createHandler = (runCommand: (id: string) => Promise<void>, id: string) => (): void =>
    void runWithErrorToast(() => runCommand(id).then(incrementRevision));
  return (
    <>
      {activeEntries.length > 0 && <h3 className="caption">Your workspaces</h3>}
      <ul className="workspace-list" aria-label="Your workspaces">
        {activeEntries.map(({ id, name, received: isUntrusted, openedAt }) => (
          <li key={id}>
            <button
              type="button"
              className="row grow"
              onClick={id === getOpenWorkspace().id ? onClose : createHandler(switchWorkspace, id)}
            >
              <span className="truncate">{name}</span>
              {id === getOpenWorkspace().id && <Badge tone="accent">open</Badge>}
              {isUntrusted && <Badge>untrusted</Badge>}
              <time className="muted small">{formatTime(openedAt)}</time>
            </button>
            <IconButton
              icon={Trash2}
              label={`Delete ${name}`}
              onClick={createHandler(moveToTrash, id)}
            />
          </li>
        ))}
      </ul>
      {trashedEntries.length > 0 && (
        <h3 className="caption">Trash · retained for {TRASH_RETENTION_DAYS} days</h3>
      )}
      <ul className="workspace-list" aria-label="Trash">
        {trashedEntries.map((entry) => (
          <li key={entry.id}>
            <span className="grow truncate muted">{entry.name}</span>
            <Button size="small" onClick={createHandler(restoreWorkspace, entry.id)}>
              Restore
            </Button>
            <Button size="small" variant="ghost" onClick={() => setEntryToErase(entry)}>
              Delete permanently…
            </Button>
          </li>
        ))}
      </ul>
      {entryToErase && (
        <Dialog
          title={`Permanently delete ${entryToErase.name}?`}
          size="small"
          description="Its files, their earlier versions and its Acts cannot be restored."
          submit={{ label: "Delete", danger: true }}
          onClose={() => setEntryToErase(undefined)}
          onSubmit={createHandler(
            (id) => purgeWorkspace(id).then(() => setEntryToErase(undefined)),
            entryToErase.id,
          )}
        />
      )}
    </>
  );
}
