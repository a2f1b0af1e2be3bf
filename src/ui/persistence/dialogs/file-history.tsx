import { structuredPatch } from "diff";
import { History } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { DialogProps } from "../../feature";
import { Dialog, EmptyState, formatTime, Select } from "../../components";
import { openReplacementReview } from "../../data";
import {
  runWithErrorToast,
  getState,
  revealLocation,
  getTabForFile,
  isSameTab,
  useRingside,
  writeFile,
} from "../../store";
import { getOpenWorkspace } from "../workspace-handle";
import { saveVersion, listVersions, readVersion, type FileVersion } from "../store/versions";
import { useStoredValue } from "../use-stored";

const MAX_DIFF_LINES = 2000;

export default function FileHistory({ onClose }: DialogProps): ReactNode {
  const { id } = getOpenWorkspace();
  const files = useRingside((state) => state.files);
  const versions = useStoredValue("", () => listVersions(id));
  const [pickedVersion, setPickedVersion] = useState<FileVersion>();
  const { tab, definitions } = getState();
  const selectedVersion =
    pickedVersion ??
    versions?.find(({ path }) => isSameTab(getTabForFile(path, definitions), tab)) ??
    versions?.[0];
  const loadedVersion = useStoredValue(
    selectedVersion,
    async () =>
      selectedVersion && { ...selectedVersion, text: await readVersion(id, selectedVersion) },
  );

  const restoreVersion = async (): Promise<void> => {
    if (loadedVersion === undefined) return;
    const { path, text } = loadedVersion;
    if ([...definitions.kinds.values()].some(({ data }) => data?.file === path)) {
      const changes = new Map([[path, text]]);
      return openReplacementReview({ changes, onConfirm: () => restoreFile(id, path, text) });
    }
    await restoreFile(id, path, text);
    onClose();
  };

  return (
    <Dialog
      title="Earlier versions of files"
      size="large"
      onClose={onClose}
      onSubmit={() => void runWithErrorToast(restoreVersion)}
      submit={selectedVersion && { label: "Restore this version" }}
    >
      {versions && selectedVersion ? (
        <>
          <div className="row wrap file-choices">
            <Select
              aria-label="File"
              value={selectedVersion.path}
              options={[...new Set(versions.map(({ path }) => path))].map((path) => ({
                value: path,
                label: files.has(path) ? path : `${path} (deleted)`,
              }))}
              onChange={(value) => setPickedVersion(versions.find(({ path }) => path === value))}
            />
            <Select
              aria-label="Version"
              value={String(selectedVersion.time)}
              options={versions
                .filter(({ path }) => path === selectedVersion.path)
                .map(({ time: versionTime }) => ({
                  value: String(versionTime),
                  label: `Replaced ${formatTime(versionTime)}`,
                }))}
              onChange={(versionTime) =>
                setPickedVersion({ path: selectedVersion.path, time: Number(versionTime) })
              }
            />
          </div>
          <p className="muted small">
            Restoring adds the lines marked + and removes those marked −.
          </p>
          {loadedVersion && (
            <VersionDiff
              currentText={files.get(loadedVersion.path) ?? ""}
              earlierText={loadedVersion.text}
            />
          )}
        </>
      ) : (
        <EmptyState icon={History} title="No earlier versions yet">
          When you edit or delete a file, its previous text is saved here.
        </EmptyState>
      )}
    </Dialog>
  );
}

/** Writes `text` to `path`, after saving the file's current text as a version. */
async function restoreFile(workspaceId: string, path: string, text: string): Promise<void> {
  const currentText = getState().files.get(path);
  if (currentText !== undefined)
    await saveVersion(workspaceId, { path, time: Date.now() }, currentText);
  writeFile(path, text);
  revealLocation({ file: path });
}

function scrollIntoView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "center" });
}

function VersionDiff({
  currentText,
  earlierText,
}: {
  currentText: string;
  earlierText: string;
}): ReactNode {
  const options = { context: MAX_DIFF_LINES / 10, maxEditLength: MAX_DIFF_LINES };
  const hunks = structuredPatch("", "", currentText, earlierText, "", "", options)?.hunks;
  const lines = hunks?.length
    ? hunks.flatMap((hunk) => hunk.lines).filter((line) => !line.startsWith("\\"))
    : earlierText.split("\n", MAX_DIFF_LINES + 1).map((line) => (hunks ? " " : "+") + line);
  const firstChangeIndex = lines.findIndex((line) => !line.startsWith(" "));
  const tonesByDiffPrefix = new Map([
    ["+", "success"],
    ["-", "danger"],
  ]);
  return (
    <pre className="file-comparison card" tabIndex={0} aria-label="Changes">
      {lines.slice(0, MAX_DIFF_LINES).map((line, index) => (
        <div
          key={index}
          data-tone={tonesByDiffPrefix.get(line.charAt(0))}
          ref={index === firstChangeIndex ? scrollIntoView : undefined}
        >
          {`${line.charAt(0).replace("-", "−")} ${line.slice(1)}`}
        </div>
      ))}
      {lines.length > MAX_DIFF_LINES && <div className="muted"> … and more lines</div>}
    </pre>
  );
}
