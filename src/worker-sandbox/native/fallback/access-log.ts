import type { Access, Limits } from "../../../kernel-sim";

/** The `Access` methods that change the Act, or whose results depend on its changes. */
const LOGGED_METHODS = new Set<string | symbol>([
  "get",
  "find",
  "list",
  "count",
  "create",
  "update",
  "delete",
  "startCall",
  "waitForNextCall",
  "log",
] satisfies (keyof Access)[]);

/** Logged results keep their objects in memory, so the log is bounded. */
export const MAX_LOGGED_RESULTS = 2_000_000;

/**
 * Logs the results of an invocation's `Access` calls, so that another engine can replay them
 * without repeating side effects.
 */
export class AccessLog {
  readonly access: Access;
  #results: unknown[] | undefined = [];
  #limits: Limits;
  #resultCount = 0;
  #position = 0;

  constructor(target: Access) {
    this.#limits = target.limits;
    this.access = new Proxy(target, {
      get: (_, name) => {
        if (name === "limits") return this.#limits;
        const member: unknown = Reflect.get(target, name);
        if (typeof member !== "function") return member;
        if (!LOGGED_METHODS.has(name)) return member.bind(target);
        return (...args: unknown[]) => this.#replayOrInvoke(() => member.apply(target, args));
      },
      set: (_, name, value) => Reflect.set(target, name, value),
    });
  }

  /**
   * Makes `access` replay the logged results before making new calls. Returns false if the log
   * overflowed.
   */
  rewind(elapsedSeconds: number): boolean {
    this.#limits = { ...this.#limits, time: this.#limits.time - elapsedSeconds };
    this.#position = 0;
    return this.#results !== undefined;
  }

  #replayOrInvoke(invokeMethod: () => unknown): unknown {
    const loggedResults = this.#results;
    if (loggedResults && this.#position < loggedResults.length)
      return loggedResults[this.#position++];
    const result = invokeMethod();
    this.#resultCount += Array.isArray(result) ? result.length : 1;
    if (this.#resultCount > MAX_LOGGED_RESULTS) this.#results = undefined;
    this.#position = this.#results?.push(result) ?? 0;
    return result;
  }
}
