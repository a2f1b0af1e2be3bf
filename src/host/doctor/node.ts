import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openJournal, openSession } from "../node";
import { runProbes, type ProbeResult } from "./doctor";

export type { ProbeResult };

/** Runs the probes on this installation, with a SQLite journal in a temporary directory. */
export async function runDoctor(
  onProbeResult: (probeResult: ProbeResult) => void,
): Promise<ProbeResult[]> {
  const directory = await mkdtemp(join(tmpdir(), "ringside-doctor-"));
  const journalPath = join(directory, "journal.db");
  try {
    return await runProbes(
      (files) => openSession({ files, journal: openJournal(journalPath) }),
      onProbeResult,
    );
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}
