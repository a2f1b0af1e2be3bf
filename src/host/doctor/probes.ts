import { formatValueForError, isJsonEqual, type Json, type Outcome } from "../../kernel-sim";
import type { PreviewOptions } from "../session/options";
import type { Session } from "../session/session";

export interface ProbeContext {
  readonly session: Session;
  /** Opens another session on the same journal. */
  readonly reopenSession: () => Promise<Session>;
}

/** An end-to-end check. `run` throws if it fails. */
export interface DoctorProbe {
  readonly name: string;
  readonly run: (probeContext: ProbeContext) => Promise<void>;
}

function assertJsonEqual(expected: Json, actual: Json | undefined): void {
  if (!isJsonEqual(expected, actual))
    throw new Error(
      `Expected ${formatValueForError(expected)}, but got ${formatValueForError(actual, 300)}.`,
    );
}

/**
 * Creates a probe that previews `action` and expects `outcome`. `expectedDetail` is the value for
 * `ok`, the error's `field` for `limit`, and its `capability` otherwise.
 */
function createPreviewProbe(
  action: string,
  outcome: Outcome,
  expectedDetail: Json,
  options?: PreviewOptions,
): DoctorProbe["run"] {
  return async ({ session }) => {
    const { record } = await session.preview({ action }, options);
    const [error] = record.errors ?? [];
    if (error && record.outcome !== outcome) throw new Error(error.message);
    const actual = !error ? record.value : outcome === "limit" ? error.field : error.capability;
    assertJsonEqual([outcome, expectedDetail], [record.outcome, actual ?? null]);
  };
}

const runAddProbe = createPreviewProbe("add", "ok", 5);
const runFreshStateProbe = createPreviewProbe("increment", "ok", 1);

export const DOCTOR_PROBES: readonly DoctorProbe[] = [
  {
    name: "A worker starts, reads data and evaluates an expression",
    run: async ({ session }) =>
      assertJsonEqual(3, (await session.query("Counter.map(c, c.count).sum()")).value),
  },
  {
    name: "The type checker rejects an undeclared capability",
    run: createPreviewProbe("undeclared", "invalid", "Counter.delete"),
  },
  { name: "The sandbox runs a Function", run: runAddProbe },
  {
    name: "The seam denies a capability obtained by a cast, even inside try",
    run: createPreviewProbe("cast", "denied", "Counter.delete"),
  },
  { name: "A Function cannot access host globals", run: createPreviewProbe("globals", "ok", 0) },
  {
    name: "Each invocation starts fresh",
    run: (probeContext) =>
      runFreshStateProbe(probeContext).then(() => runFreshStateProbe(probeContext)),
  },
  {
    name: "The steps limit ends a loop",
    run: createPreviewProbe("loop", "limit", "steps", { limits: { steps: 1e5 } }),
  },
  {
    name: "The heap limit ends unbounded allocation",
    run: createPreviewProbe("allocate", "limit", "heap", { limits: { heap: 1 << 23 } }),
  },
  {
    name: "The stack limit ends a recursion",
    run: createPreviewProbe("recurse", "limit", "stack"),
  },
  {
    name: "The timeout terminates a stuck worker, and the next Act succeeds",
    run: (probeContext) =>
      createPreviewProbe("stall", "limit", "time", { limits: { time: 0.2 } })(probeContext).then(
        () => runAddProbe(probeContext),
      ),
  },
  {
    name: "The native engine runs a Function on the JIT, which counts no steps",
    run: createPreviewProbe("count", "ok", 1e5, { engine: "native", limits: { steps: 1e4 } }),
  },
  {
    name: "A record replays, and an altered one diverges",
    async run({ session }) {
      const { record } = await session.preview({ action: "add" });
      const alteredRecord = {
        ...record,
        calls: record.calls.map((call) => ({ ...call, output: 6 })),
      };
      const replayReports = [await session.replay(record), await session.replay(alteredRecord)];
      assertJsonEqual(
        ["ok", "diverged"],
        replayReports.map(({ outcome }) => outcome),
      );
    },
  },
  {
    name: "The journal persists an applied Act",
    async run({ session, reopenSession }) {
      const { errors } = await session.act({ action: "add" });
      if (errors) throw new Error(errors[0]?.message);
      assertJsonEqual(5, (await (await reopenSession()).query("Counter.get('a').count")).value);
    },
  },
];
