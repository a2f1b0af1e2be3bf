import { Copy, Download, FileArchive, FolderOpen, History, LayoutGrid } from "lucide-react";
import { lazy } from "react";
import type { Feature } from "../feature";
import { openDialog } from "../store";
import { exportWorkspace } from "./export-zip";
import { duplicateWorkspace } from "./workspace-commands";
import { NoticeBanners } from "./notice-banners";
import { chooseDirectory, chooseZip } from "./loading/file-choosers";
import { initializeWorkspace } from "./start-up";
import { WorkspaceMenu } from "./workspace-menu";

export default {
  start: initializeWorkspace,
  header: [{ slot: "start", component: WorkspaceMenu }],
  banners: [NoticeBanners],
  dialogs: {
    workspaces: lazy(() => import("./dialogs/gallery")),
    "file-history": lazy(() => import("./dialogs/file-history")),
    "rename-workspace": lazy(() => import("./dialogs/rename")),
    "reset-data": lazy(() => import("./dialogs/reset-data")),
  },
  commands: [
    { title: "Examples and workspaces", icon: LayoutGrid, run: () => openDialog("workspaces") },
    { title: "Open folder", icon: FolderOpen, run: chooseDirectory },
    { title: "Open zip", icon: FileArchive, run: chooseZip },
    { title: "Export as zip", icon: Download, run: () => exportWorkspace(true) },
    { title: "Duplicate this workspace", icon: Copy, run: duplicateWorkspace },
    { title: "Earlier versions of files", icon: History, run: () => openDialog("file-history") },
  ],
} satisfies Feature;
