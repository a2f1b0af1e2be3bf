import type { CallFailure, Json, SettledCall } from "../../../kernel-sim";
import { HostOpcode, type HostFunction } from "./protocol";

export interface CallRuntime {
  readonly CallError: new (op: string, failure: CallFailure) => Error;
  readonly start: (opIndex: number, op: string, input: unknown) => Promise<Json>;
  readonly settle: (settledCall: SettledCall) => void;
  /** Returns the ticket of the Call that failed with `error`, if any. */
  readonly findTicket: (error: Error) => number | undefined;
}

/** Creates a promise for each Call ticket that the host returns. */
export function createCallRuntime(callHost: HostFunction): CallRuntime {
  const pendingCallbacks = new Map<number, (settledCall: SettledCall) => void>();
  const ticketsByError = new WeakMap<Error, number>();

  class CallError extends Error {
    override readonly name = "CallError";
    readonly op: string;
    readonly status: number;
    readonly body: Json;

    constructor(op: string, { status, message, body = null }: CallFailure) {
      super(message);
      this.op = op;
      this.status = status;
      this.body = body;
    }
  }

  /**
   * `await` calls `then` on a Promise subclass, which allows detecting a Call that is never
   * awaited.
   */
  class CallPromise extends Promise<Json> {
    static override readonly [Symbol.species] = Promise;
    ticket = -1;

    // oxlint-disable-next-line unicorn/no-thenable
    override then<A, B>(
      onFulfilled?: ((value: Json) => A | PromiseLike<A>) | null,
      onRejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
    ): Promise<A | B> {
      callHost(HostOpcode.markAwaited, this.ticket);
      return super.then(onFulfilled, onRejected);
    }
  }

  function startCall(opIndex: number, op: string, input: unknown): Promise<Json> {
    const ticket = callHost(HostOpcode.call, opIndex, input) as number;
    const promise = new CallPromise((resolve, reject) => {
      pendingCallbacks.set(ticket, (settledCall) => {
        if ("output" in settledCall) return resolve(settledCall.output);
        const error = new CallError(op, settledCall.error);
        ticketsByError.set(error, ticket);
        reject(error);
      });
    });
    promise.ticket = ticket;
    return promise;
  }

  function settleCall(settledCall: SettledCall): void {
    pendingCallbacks.get(settledCall.ticket)?.(settledCall);
    pendingCallbacks.delete(settledCall.ticket);
  }

  return {
    CallError,
    start: startCall,
    settle: settleCall,
    findTicket: (error) => ticketsByError.get(error),
  };
}
