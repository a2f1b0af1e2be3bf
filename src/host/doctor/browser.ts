import type { TypeChecker } from "../../languages/typescript";
import { deleteJournal, openJournal, openSession } from "../browser";
import { runProbes, type ProbeResult } from "./doctor";

export type { ProbeResult };

/** Runs the probes in this browser, with a journal in a temporary IndexedDB database. */
export async function runDoctor(
  createChecker: () => TypeChecker,
  onProbeResult: (probeResult: ProbeResult) => void,
  signal?: AbortSignal,
): Promise<ProbeResult[]> {
  const journalName = `ringside-doctor-${Math.random().toString(36).slice(2)}`;
  try {
    return await runProbes(
      (files) =>
        openSession({ files, journal: openJournal(journalName), checker: createChecker() }),
      onProbeResult,
      signal,
    );
  } finally {
    await deleteJournal(journalName);
  }
}
