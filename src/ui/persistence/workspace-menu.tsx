import {
  Box,
  ChevronDown,
  Copy,
  Download,
  ExternalLink,
  FileArchive,
  FolderOpen,
  FolderSync,
  History,
  LayoutGrid,
  Pencil,
  RotateCcw,
  Trash2,
} from "lucide-react";
import type { ReactNode } from "react";
import { Button, Menu, MenuItem, MenuLabel, MenuSeparator } from "../components";
import { IS_EMBEDDED, openDialog, useRingside } from "../store";
import { exportWorkspace } from "./export-zip";
import { getOpenWorkspace } from "./workspace-handle";
import { duplicateWorkspace, moveToTrash, switchWorkspace } from "./workspace-commands";
import { getPageUrl } from "./loading/page-url";
import { chooseDirectory, chooseZip, FileChoosers } from "./loading/file-choosers";
import { listWorkspaces } from "./store/workspaces";
import { useStoredValue } from "./use-stored";
import "./persistence.css";

const MAX_RECENT_WORKSPACES = 4;

export function WorkspaceMenu(): ReactNode {
  const name = useRingside((state) => state.definitions.name);
  if (IS_EMBEDDED) return <OpenInNewTabLink name={name} />;
  const { id, storageType } = getOpenWorkspace();
  const menuTrigger = (
    <Button
      variant="ghost"
      className="workspace-name"
      icon={storageType === "directory" ? FolderSync : undefined}
    >
      <span className="truncate">{name}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <>
      <Menu trigger={menuTrigger}>
        <MenuItem icon={LayoutGrid} onSelect={() => openDialog("workspaces")}>
          Examples and workspaces…
        </MenuItem>
        <MenuItem icon={FolderOpen} onSelect={chooseDirectory}>
          Open folder…
        </MenuItem>
        <MenuItem icon={FileArchive} onSelect={chooseZip}>
          Open zip…
        </MenuItem>
        <RecentWorkspaces />
        <MenuSeparator />
        <MenuItem icon={Pencil} onSelect={() => openDialog("rename-workspace")}>
          Rename…
        </MenuItem>
        <MenuItem icon={Copy} onSelect={duplicateWorkspace}>
          Duplicate
        </MenuItem>
        <MenuItem icon={History} onSelect={() => openDialog("file-history")}>
          Earlier versions of files…
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => exportWorkspace(true)}>
          Export as zip
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => exportWorkspace(false)}>
          Export without the journal
        </MenuItem>
        {storageType === "browser" && (
          <>
            <MenuSeparator />
            <MenuItem icon={RotateCcw} onSelect={() => openDialog("reset-data")}>
              Reset the data…
            </MenuItem>
            <MenuItem icon={Trash2} danger onSelect={() => moveToTrash(id)}>
              Delete workspace
            </MenuItem>
          </>
        )}
      </Menu>
      <FileChoosers />
    </>
  );
}

function RecentWorkspaces(): ReactNode {
  const otherWorkspaces = useStoredValue("", listWorkspaces)?.filter(
    ({ id, deletedAt }) => id !== getOpenWorkspace().id && !deletedAt,
  );
  if (!otherWorkspaces?.length) return null;
  return (
    <>
      <MenuSeparator />
      <MenuLabel>Recent</MenuLabel>
      {otherWorkspaces.slice(0, MAX_RECENT_WORKSPACES).map(({ id, name }) => (
        <MenuItem key={id} icon={Box} onSelect={() => switchWorkspace(id)}>
          {name}
        </MenuItem>
      ))}
    </>
  );
}

function OpenInNewTabLink({ name }: { name: string }): ReactNode {
  const query = new URLSearchParams(location.search);
  query.delete("embed");
  const href = getPageUrl() + (query.size > 0 ? `?${query}` : "") + location.hash;
  return (
    <a
      className="row link workspace-name"
      href={href}
      target="_blank"
      rel="noreferrer"
      title="Open in a new tab"
    >
      <span className="truncate">{name}</span>
      <ExternalLink />
    </a>
  );
}
