import { createHash } from "node:crypto";
import type { Session } from "../host";
import { Halt } from "../kernel-sim";
import { MANIFEST_FILE, type Files } from "../workspace";
import { exportToDataFiles, type ExportedKind } from "../workspace/data-file-export";
import { StagedFiles } from "../workspace/data-file-export/node";
import type { Cli } from "./cli";
import { formatCount } from "./output/style";

/** Writes the current objects to data files, and deploys those files unless the journal is pinned. */
export async function exportObjects(cli: Cli): Promise<void> {
  const session = await cli.openSession();
  const { pinned } = await deployPendingChanges(cli, session);
  const { exportedKinds, changes } = await writeDataFiles(cli, session);

  for (const { kind, file, count, replaces } of exportedKinds) {
    const replacedFileNote =
      replaces === undefined ? "" : `; ${replaces} is not deleted, but is no longer read`;
    cli.printToStderr(`${kind}: ${formatCount(count, "object")} in ${file}${replacedFileNote}`);
  }
  if (exportedKinds.length === 0) {
    cli.printToStderr("The data files are up to date.");
  } else {
    if (pinned) {
      cli.printToStderr(
        "The journal is pinned. Deploy these files before you edit them: ringside deploy --apply",
      );
    } else {
      // The written files become the base against which a later edit to them is merged.
      await session.setFiles(new Map([...session.workspace.files, ...changes]));
      await session.commitDeployment("export");
    }
    cli.printToStderr(
      "Tests now start from these objects. Run them before you commit: ringside test",
    );
  }
  if (!cli.isHumanReadable) cli.printJson({ outcome: "ok", written: exportedKinds });
}

/** Records edits to the data files in the journal, because the export replaces those files. */
async function deployPendingChanges(cli: Cli, session: Session): Promise<{ pinned: boolean }> {
  const { version, activeVersion, pinned, edits, errors, warnings } =
    await session.previewDeployment(cli.requestOptions);
  if (errors.length > 0) throw new Halt("invalid", errors);
  if (pinned && edits.length > 0) {
    throw new Halt("conflict", {
      code: "journal-pinned",
      message: `Nothing was written: the journal is pinned, and the data files have undeployed changes to ${formatCount(edits.length, "object")}.`,
      fix: "Review them with ringside deploy, and deploy them with ringside deploy --apply.",
    });
  }
  cli.reportProblems("warning", warnings);
  // A journal with no active version has no applied Act, and may not exist yet.
  if (!pinned && activeVersion !== undefined && activeVersion !== version)
    await session.commitDeployment("export");
  return { pinned };
}

async function writeDataFiles(
  cli: Cli,
  session: Session,
): Promise<{ exportedKinds: ExportedKind[]; changes: Files }> {
  const { files } = session.workspace;
  const stagedFiles = new StagedFiles(cli.getWorkspaceDirectory(), files);
  try {
    const batches = session.readObjects(cli.requestOptions);
    const exportedKinds = await exportToDataFiles(files, batches, stagedFiles);
    const changes = stagedFiles.readAll();
    const dataFileHashes = [...changes]
      .filter(([path]) => path !== MANIFEST_FILE)
      .map(([, text]) => createHash("sha256").update(text).digest("hex"));
    // Marking comes first, so that no process takes the new files for a user's edits.
    if (dataFileHashes.length > 0) await session.journal.markExported(dataFileHashes);
    stagedFiles.commit();
    return { exportedKinds, changes };
  } finally {
    stagedFiles.dispose();
  }
}
