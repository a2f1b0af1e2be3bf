import { isJsonEqual, type JsonObject } from "../json";
import { getOrInsertComputed } from "../get-or-insert-computed";
import type { KnownCall } from "./call-result-sources";

/** Matches Calls to known results by op and input. Each result is used at most once. */
export class KnownCalls {
  readonly #usedCalls = new Set<KnownCall>();
  /**
   * In reverse order, so that `pop` returns the earliest. Built on the first Call that does not
   * match the known Call at its index.
   */
  #callsByKey: Map<string, KnownCall[]> | undefined;

  constructor(private readonly calls: readonly KnownCall[]) {}

  takeMatch(index: number, op: string, input: JsonObject): KnownCall | undefined {
    if (this.#usedCalls.size === this.calls.length) return undefined;
    const callAtIndex = this.calls[index];
    const isMatch =
      callAtIndex?.op === op &&
      (callAtIndex.input === undefined || isJsonEqual(callAtIndex.input, input));
    const matchingCall =
      isMatch && this.#callsByKey === undefined ? callAtIndex : this.#takeByKey(op, input);
    if (matchingCall !== undefined) this.#usedCalls.add(matchingCall);
    return matchingCall;
  }

  #takeByKey(op: string, input: JsonObject): KnownCall | undefined {
    if (this.#callsByKey === undefined) {
      this.#callsByKey = new Map();
      for (const call of this.calls.toReversed()) {
        if (!this.#usedCalls.has(call))
          getOrInsertComputed(this.#callsByKey, getCallKey(call), () => []).push(call);
      }
    }
    return (
      this.#callsByKey.get(getCallKey({ op, input }))?.pop() ??
      this.#callsByKey.get(getCallKey({ op }))?.pop()
    );
  }
}

function getCallKey({ op, input }: Pick<KnownCall, "op" | "input">): string {
  return `${op} ${JSON.stringify(input) ?? ""}`;
}
