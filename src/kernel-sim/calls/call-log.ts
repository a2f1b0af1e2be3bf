import { formatValueForError, estimateJsonBytes, type JsonObject } from "../json";
import { createLimitError } from "../limits";
import { Halt } from "../problem";
import { conformValue } from "../schema/conform";
import type { ConformOptions } from "../schema/type-mismatch";
import type { Op } from "../schema/definitions";
import type { SettledCall } from "../act/access";
import type { CallResultSources, KnownCall } from "./call-result-sources";
import { KnownCalls } from "./known-calls";
import { computeMockResult, findRoleMock } from "./mocks";
import type { CallResult, Call, ActProgress } from "../record/record";
import type { ProgramEvaluationContext } from "../act/program-evaluation-context";

interface CallEntry {
  readonly index: number;
  readonly op: Op;
  readonly input: JsonObject;
  readonly mode: Call["mode"];
  /** The `settled` index of the matching recorded Call. */
  readonly recordedOrder?: number;
  result?: CallResult;
  settled?: number;
  /** The error that explains why `result` is missing or unusable. */
  halt?: unknown;
  isUnknown?: boolean;
}

/** One invocation's Calls that have not settled. */
export class PendingCalls {
  /**
   * Entries with a `recordedOrder`. Sorted in descending order, so that `pop` returns the earliest.
   */
  readonly recordedEntries: CallEntry[] = [];
  isSorted = true;
  /** The other entries, in the order in which their results arrived. */
  readonly readyEntries: CallEntry[] = [];
  consumedCount = 0;
  inFlightCount = 0;
  notifyWaiter: (() => void) | undefined;
}

/**
 * All Calls of one Act. Results are delivered one at a time, so recording their order is enough for
 * a deterministic replay.
 */
export class CallLog {
  readonly #entries: CallEntry[] = [];
  readonly #knownCalls: KnownCalls;
  readonly #liveCallPromises: Promise<void>[] = [];
  #settledCount = 0;

  constructor(
    private readonly context: ProgramEvaluationContext,
    private readonly resultSources: CallResultSources,
    private readonly onProgress?: (progress: ActProgress) => void,
  ) {
    this.#knownCalls = new KnownCalls(resultSources.knownCalls ?? []);
  }

  startCall(pendingCalls: PendingCalls, op: Op, input: JsonObject): number {
    const { context, resultSources } = this;
    const index = this.#entries.length;
    if (index >= context.limits.calls) throw createLimitError("calls", context.limits);
    const knownCall = this.#knownCalls.takeMatch(index, op.name, input);
    const isLive =
      op.http !== undefined &&
      !findRoleMock(context, op) &&
      resultSources.live?.includes(op.driver);
    const callMode = knownCall ? (knownCall.mode ?? "mock") : isLive ? "live" : "mock";
    const entry: CallEntry = {
      index,
      op,
      input,
      mode: callMode,
      recordedOrder: knownCall?.settled,
    };
    this.#entries.push(entry);

    if (knownCall !== undefined) this.#useKnownResult(pendingCalls, entry, knownCall);
    else if (resultSources.strict || (isLive && resultSources.send === undefined))
      throw createUnexpectedCallError(entry);
    else if (isLive) this.#sendLiveCall(pendingCalls, entry);
    else {
      this.#storeResult(entry, computeMockResult(context, op, input));
      pendingCalls.readyEntries.push(entry);
    }
    this.onProgress?.({ call: toCall(entry) });
    return index;
  }

  async waitForNextCall(pendingCalls: PendingCalls): Promise<SettledCall> {
    if (!pendingCalls.isSorted)
      pendingCalls.recordedEntries.sort((a, b) => (b.recordedOrder ?? 0) - (a.recordedOrder ?? 0));
    pendingCalls.isSorted = true;
    if (
      pendingCalls.recordedEntries.length === 0 &&
      pendingCalls.consumedCount === pendingCalls.readyEntries.length &&
      pendingCalls.inFlightCount > 0
    ) {
      await new Promise<void>((resolve) => (pendingCalls.notifyWaiter = resolve));
    }
    const entry =
      pendingCalls.recordedEntries.pop() ?? pendingCalls.readyEntries[pendingCalls.consumedCount++];
    if (entry === undefined) throw createUnknownResultError();
    if (entry.result !== undefined) entry.settled = this.#settledCount++;
    if (entry.halt !== undefined) throw entry.halt;
    const { index: ticket, op, result: { output = null, error } = {} } = entry;
    if (error !== undefined) return { ticket, error };
    // Refs are checked on delivery, not on arrival, as the Act may stage edits in between.
    if (op.output) this.context.assertRefsExist(op.output, output, buildResultConformOptions(op));
    return { ticket, output };
  }

  /** Waits for all in-flight live Calls, regardless of the Act's outcome. */
  async drain(): Promise<void> {
    await Promise.all(this.#liveCallPromises);
  }

  get hasLiveCalls(): boolean {
    return this.#liveCallPromises.length > 0;
  }

  listCalls(): Call[] {
    return this.#entries.map(toCall);
  }

  #useKnownResult(pendingCalls: PendingCalls, entry: CallEntry, knownCall: KnownCall): void {
    const { op: _op, input: _input, mode: _mode, settled: _settled, ...result } = knownCall;
    if (result.output !== undefined || result.error !== undefined) this.#storeResult(entry, result);
    else if (entry.mode === "mock")
      this.#storeResult(entry, computeMockResult(this.context, entry.op, entry.input));
    else {
      entry.isUnknown = true;
      return;
    }
    if (entry.recordedOrder === undefined) pendingCalls.readyEntries.push(entry);
    else {
      pendingCalls.recordedEntries.push(entry);
      pendingCalls.isSorted = false;
    }
  }

  #sendLiveCall(pendingCalls: PendingCalls, entry: CallEntry): void {
    const { index, op, input } = entry;
    const sendAndStoreResult = async (): Promise<void> => {
      try {
        const result = (await this.resultSources.send?.({ index, op: op.name, input })) ?? {};
        if (result.output === undefined && result.error === undefined)
          throw createUnknownResultError();
        this.#storeResult(entry, result);
      } catch (error) {
        entry.halt = error;
        entry.isUnknown = !(error instanceof Halt) || error.outcome === "stopped";
      }
      pendingCalls.inFlightCount--;
      pendingCalls.readyEntries.push(entry);
      pendingCalls.notifyWaiter?.();
    };
    pendingCalls.inFlightCount++;
    this.#liveCallPromises.push(sendAndStoreResult());
  }

  /**
   * Validates and stores `result`. One that does not match the op's output type is recorded
   * unchanged, and ends the Act when it is delivered.
   */
  #storeResult(entry: CallEntry, result: CallResult): void {
    const { context } = this;
    const { op } = entry;
    entry.result = result;
    if (result.error !== undefined) return;
    try {
      if (estimateJsonBytes(result.output ?? null) > context.limits.output) {
        entry.result = { ...result, output: null };
        throw createLimitError("output", context.limits);
      }
      entry.result = {
        ...result,
        output: op.output
          ? conformValue(op.output, result.output, buildResultConformOptions(op))
          : null,
      };
    } catch (error) {
      entry.halt = error;
    }
  }
}

function toCall({ op, input, mode, result, settled, isUnknown }: CallEntry): Call {
  return {
    op: op.name,
    input,
    ...result,
    mode,
    ...(settled !== undefined && { settled }),
    ...(isUnknown && { status: "unknown" as const }),
  };
}

function buildResultConformOptions(op: Op): ConformOptions {
  return {
    subject: `The result of ${op.name}`,
    outcome: "failed",
    dropUnknown: true,
    fix: "If the result is correct, change the op's `output` type to match it.",
  };
}

function createUnexpectedCallError({ index, op, input }: CallEntry): Halt {
  return new Halt("diverged", {
    code: "unexpected-call",
    message: `Call ${index + 1}, ${op.name} with ${formatValueForError(input, 200)}, has no recorded result. Nothing was sent.`,
  });
}

function createUnknownResultError(): Halt {
  const message = "The Act awaits a Call whose result is unknown.";
  return new Halt("stopped", { code: "call-unknown", message });
}
