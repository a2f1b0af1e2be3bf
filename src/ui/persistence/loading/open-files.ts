import { captureResult } from "../../../kernel-sim";
import {
  collectBundle,
  type BundleSourceEntry,
  type WorkspaceBundle,
} from "../../../workspace/sharing";
import { switchWorkspace } from "../workspace-commands";
import { setNotices } from "../notices";
import { createUntrustedDraft, storeWorkspace } from "./new-workspace";

const readBytes = async (file: File): Promise<Uint8Array> =>
  new Uint8Array(await file.arrayBuffer());

const toEntry = (path: string, file: File): BundleSourceEntry => ({
  path,
  size: file.size,
  readBytes: () => readBytes(file),
});

async function importWorkspace(readBundle: () => Promise<WorkspaceBundle>): Promise<void> {
  const result = await captureResult(async () =>
    storeWorkspace(createUntrustedDraft(await readBundle())),
  );
  if (result.outcome === "ok") await switchWorkspace(result.value.id);
  else setNotices({ openError: result.errors[0] });
}

export function openZip(file: File): Promise<void> {
  return importWorkspace(async () => {
    const { parseZip } = await import("../../../workspace/sharing/zip");
    return parseZip(await readBytes(file));
  });
}

export function openSelectedDirectory(files: readonly File[]): Promise<void> {
  return importWorkspace(() =>
    collectBundle(
      "folder",
      files.map((file) => toEntry(file.webkitRelativePath, file)),
    ),
  );
}

export function openDroppedDirectory(directory: FileSystemEntry): Promise<void> {
  return importWorkspace(async () => collectBundle("folder", await collectEntries(directory)));
}

async function collectEntries(item: FileSystemEntry): Promise<BundleSourceEntry[]> {
  if (item.name === ".git" || item.name === "node_modules") return [];
  if (item.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (item as FileSystemFileEntry).file(resolve, reject),
    );
    return [toEntry(item.fullPath.slice(1), file)];
  }
  const directoryReader = (item as FileSystemDirectoryEntry).createReader();
  const entryGroups: BundleSourceEntry[][] = [];
  for (;;) {
    const entryBatch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      directoryReader.readEntries(resolve, reject),
    );
    if (entryBatch.length === 0) return entryGroups.flat();
    entryGroups.push(...(await Promise.all(entryBatch.map(collectEntries))));
  }
}
