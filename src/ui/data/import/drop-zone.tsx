import { FileUp } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { openDialog, showToast } from "../../store";
import "./drop-zone.css";

export const DATA_EXTENSIONS = [".xlsx", ".xlsm", ".csv", ".tsv", ".txt", ".json"];

/** Accepts data files that are dropped anywhere on the page. */
export function DropZone(): ReactNode {
  const [isDraggingOver, setDraggingOver] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    const addFileDragListener = (
      type: "dragover" | "dragleave" | "drop",
      handleEvent: (event: DragEvent) => void,
    ): void => {
      const handleFileDrag = (event: DragEvent): void => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        handleEvent(event);
      };
      // Listen in the capture phase, or the code editor would insert a dropped file as text.
      addEventListener(type, handleFileDrag, { capture: true, signal: controller.signal });
    };
    addFileDragListener("dragover", () => setDraggingOver(true));
    addFileDragListener("dragleave", ({ relatedTarget }) =>
      setDraggingOver(relatedTarget !== null),
    );
    addFileDragListener("drop", (event) => {
      setDraggingOver(false);
      const droppedFiles = [...(event.dataTransfer?.files ?? [])];
      const unsupportedFile = droppedFiles.find(
        ({ name }) => !DATA_EXTENSIONS.some((extension) => name.toLowerCase().endsWith(extension)),
      );
      // A directory or a zip is a workspace, which another listener opens.
      if (droppedFiles.length === 1 && /^[^.]*$|\.zip$/i.test(unsupportedFile?.name ?? ".")) return;
      event.stopPropagation();
      if (unsupportedFile === undefined) return openDialog("import-data", droppedFiles);
      const text = `${unsupportedFile.name} is not .xlsx, CSV, TSV or JSON. Save it as one of those first.`;
      showToast({ text, tone: "warning" });
    });
    return () => controller.abort();
  }, []);
  return (
    isDraggingOver && (
      <div className="drop-zone">
        <FileUp />
        <strong>Drop Excel, CSV or JSON files to import them as kinds</strong>
      </div>
    )
  );
}
