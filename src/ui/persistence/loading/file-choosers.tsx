import { createRef, useEffect, type ReactNode } from "react";
import { runWithErrorToast } from "../../store";

type OpenFilesModule = typeof import("./open-files");

const directoryInputRef = createRef<HTMLInputElement>();
const zipInputRef = createRef<HTMLInputElement>();

export const chooseDirectory = (): void => directoryInputRef.current?.click();
export const chooseZip = (): void => zipInputRef.current?.click();

function runOpenTask(task: (openFilesModule: OpenFilesModule) => Promise<void>): void {
  void runWithErrorToast(async () => task(await import("./open-files")));
}

/** Returns the files of `input` and clears it, so that selecting them again fires `change`. */
function takeFiles(input: HTMLInputElement): File[] {
  const files = [...(input.files ?? [])];
  input.value = "";
  return files;
}

/** Opens a dropped directory or zip. Other files, such as a CSV, are handled by `DropZone`. */
function handleDrop(event: DragEvent): void {
  const item = event.dataTransfer?.items[0];
  const [entry, file] = [item?.webkitGetAsEntry(), item?.getAsFile()];
  if (entry?.isDirectory) runOpenTask(({ openDroppedDirectory }) => openDroppedDirectory(entry));
  else if (file && /\.zip$/i.test(file.name)) runOpenTask(({ openZip }) => openZip(file));
  else return;
  event.preventDefault();
}

function allowDrop(event: DragEvent): void {
  if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
}

/** The hidden inputs for "Open folder" and "Open zip", and the page-wide drop handler for both. */
export function FileChoosers(): ReactNode {
  useEffect(() => {
    const listenerController = new AbortController();
    addEventListener("drop", handleDrop, { capture: true, signal: listenerController.signal });
    addEventListener("dragover", allowDrop, { signal: listenerController.signal });
    return () => listenerController.abort();
  }, []);
  return (
    <>
      <input
        ref={directoryInputRef}
        type="file"
        hidden
        aria-label="Open folder"
        {...{ webkitdirectory: "" }}
        onChange={({ target }) => {
          const files = takeFiles(target);
          runOpenTask(({ openSelectedDirectory }) => openSelectedDirectory(files));
        }}
      />
      <input
        ref={zipInputRef}
        type="file"
        hidden
        aria-label="Open zip"
        accept=".zip"
        onChange={({ target }) => {
          const [file] = takeFiles(target);
          if (file) runOpenTask(({ openZip }) => openZip(file));
        }}
      />
    </>
  );
}
