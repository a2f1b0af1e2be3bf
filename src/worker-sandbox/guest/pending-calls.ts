import type { CallFailure, Problem, SettledCall } from "../../kernel-sim";
import type { LinkedFunction } from "./code/link";

interface TrackedCall {
  readonly op: string;
  /** The stack trace from when the Call started. */
  readonly stack: string;
  isAwaited: boolean;
  settledBeforeReturn: boolean;
  error?: CallFailure;
}

/**
 * Tracks the Calls of one invocation, so that a failed or unawaited Call is reported at its source
 * line.
 */
export class GuestPendingCalls {
  /** The number of Calls that have not settled. */
  pendingCount = 0;
  readonly #calls = new Map<unknown, TrackedCall>();
  readonly #linkedFunction: LinkedFunction;
  #hasReturned = false;

  constructor(linkedFunction: LinkedFunction) {
    this.#linkedFunction = linkedFunction;
  }

  markStarted(ticket: number, op: string, stack: string): void {
    this.pendingCount++;
    this.#calls.set(ticket, { op, stack, isAwaited: false, settledBeforeReturn: false });
  }

  markAwaited(ticket: unknown): void {
    const call = this.#calls.get(ticket);
    if (call) call.isAwaited = true;
  }

  markSettled(settledCall: SettledCall): void {
    this.pendingCount--;
    const call = this.#calls.get(settledCall.ticket)!;
    call.settledBeforeReturn = !this.#hasReturned;
    if ("error" in settledCall) call.error = settledCall.error;
  }

  markFunctionReturned(): void {
    this.#hasReturned = true;
  }

  getFailure(ticket: unknown): Problem | undefined {
    const call = this.#calls.get(ticket);
    if (!call?.error) return undefined;
    const { status, message } = call.error;
    return {
      code: "call-failed",
      message: `${call.op} failed${status === 0 ? "" : ` with status ${status}`}: ${message}`,
      fix: "To continue after a failed Call, await it inside `try` and catch the CallError.",
      ...this.#linkedFunction.findStackLocation(call.stack),
    };
  }

  /** Returns one warning for each call site whose Call the Function did not await. */
  getWarnings(): Problem[] {
    const unawaitedCalls = [...this.#calls.values()].filter(
      (call) => !(call.isAwaited && call.settledBeforeReturn),
    );
    return [...new Map(unawaitedCalls.map(({ stack, op }) => [stack, op]))].map(([stack, op]) => ({
      code: "call-not-awaited",
      message: `The Function returned without waiting for ${op}.`,
      fix: "Put await before the Call.",
      ...this.#linkedFunction.findStackLocation(stack),
    }));
  }
}
