import type { Files } from "../../workspace";
import type { Session } from "../session/session";
import { DOCTOR_PROBES } from "./probes";
import { buildDoctorFiles } from "./workspace";

export interface ProbeResult {
  readonly name: string;
  readonly passed: boolean;
  /** The error message, if the probe failed. */
  readonly message?: string;
  readonly milliseconds: number;
}

/**
 * Runs the probes in sequence until `signal` aborts. Every session from `openSession` must use the
 * same, initially empty journal.
 */
export async function runProbes(
  openSession: (files: Files) => Promise<Session>,
  onProbeResult: (probeResult: ProbeResult) => void,
  signal?: AbortSignal,
): Promise<ProbeResult[]> {
  const files = buildDoctorFiles();
  const sessions: Session[] = [];
  const reopenSession = async (): Promise<Session> => {
    const session = await openSession(files);
    sessions.push(session);
    return session;
  };
  const probeResults: ProbeResult[] = [];
  for (const { name, run } of DOCTOR_PROBES) {
    if (signal?.aborted) break;
    const startTime = performance.now();
    let message: string | undefined;
    try {
      await run({ session: sessions[0] ?? (await reopenSession()), reopenSession });
    } catch (error) {
      message = error instanceof Error ? error.message : String(error);
    }
    const probeResult = {
      name,
      passed: message === undefined,
      message,
      milliseconds: Math.round(performance.now() - startTime),
    };
    probeResults.push(probeResult);
    onProbeResult(probeResult);
  }
  await Promise.all(sessions.map((session) => session.close()));
  return probeResults;
}
