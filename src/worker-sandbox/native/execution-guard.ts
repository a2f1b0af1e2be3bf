import { isStackOverflow, type SourceLocation } from "../../kernel-sim";
import { InterpreterFallback } from "./fallback/interpreter-fallback";

/**
 * The error classes that an engine throws. A plain `Error` or a subclass instance never comes from
 * the engine.
 */
export const ENGINE_ERRORS = [
  AggregateError,
  RangeError,
  ReferenceError,
  SyntaxError,
  TypeError,
  URIError,
];

/**
 * Below the interpreter's limit of 65,535, as a call may have other arguments besides the spread.
 */
const MAX_ARGUMENTS = 60_000;

/**
 * The object that rewritten code calls as `$watch`; `rewrite.ts` refers to its members by name. The
 * JIT cannot be interrupted like the interpreter, so each block checks `ended` on entry and throws
 * if it is set.
 */
export class ExecutionGuard {
  /** The guard of the invocation whose code is running. */
  static current: ExecutionGuard | undefined;

  ended = false;
  /** Why the invocation ended: a `Halt`, an `InterpreterFallback` or a stack overflow. */
  cause: unknown;
  /** The invocation's rejected promises that have no handler yet. */
  readonly rejections = new Set<Promise<unknown>>();
  readonly #portableErrors = new WeakSet<object>();
  #enteredAtMs = performance.now();

  constructor(private readonly findStackLocation: (stack: string) => SourceLocation) {}

  /** Makes this the current guard, and returns a function that restores the previous one. */
  enter(): () => void {
    const previousGuard = ExecutionGuard.current;
    ExecutionGuard.current = this;
    this.#enteredAtMs = performance.now();
    return () => (ExecutionGuard.current = previousGuard);
  }

  end(cause?: unknown): void {
    if (this.ended) return;
    this.ended = true;
    this.cause = cause;
  }

  requestFallback(reason: string, stack = new Error().stack ?? ""): void {
    this.end(
      new InterpreterFallback(
        reason,
        this.findStackLocation(stack),
        (performance.now() - this.#enteredAtMs) / 1000,
      ),
    );
  }

  /** Returns `value`, or throws `undefined`, which exposes nothing, if the invocation has ended. */
  assertRunning<T = void>(value?: T): T {
    if (this.ended) throw undefined;
    return value as T;
  }

  /** Marks `error` as constructed by user code, so its message is the same on any engine. */
  markPortable<T extends object>(error: T): T {
    this.#portableErrors.add(error);
    return error;
  }

  /** Inspects a thrown value or rejection reason before user code can access it. */
  checkThrown(thrownValue: unknown): unknown {
    if (this.ended || !(thrownValue instanceof Error) || this.#portableErrors.has(thrownValue))
      return thrownValue;
    if (isStackOverflow(thrownValue)) this.end(thrownValue);
    else if (
      ENGINE_ERRORS.some(({ prototype }) => prototype === Object.getPrototypeOf(thrownValue))
    ) {
      this.#handleEngineError(thrownValue);
    }
    return thrownValue;
  }

  /** Called on the object of each `.stack` access. */
  checkStackAccess<T>(object: T): T {
    if (object instanceof Error) this.requestFallback("read an error's stack");
    return this.assertRunning(object);
  }

  /** Called on each list that is spread or applied as call arguments. */
  checkArgumentCount<T>(argumentList: T): T {
    const isList = Array.isArray(argumentList) || ArrayBuffer.isView(argumentList);
    if (isList && (argumentList as unknown[]).length > MAX_ARGUMENTS) {
      this.requestFallback(`passed more than ${MAX_ARGUMENTS} arguments`);
    }
    return this.assertRunning(argumentList);
  }

  #handleEngineError(error: Error): void {
    const { name, message, stack } = error;
    const requestFallback = (): void => this.requestFallback(`threw ${name}: ${message}`, stack);
    // Every engine throws these at the same point, so a fallback is needed only if `message` is
    // accessed.
    const differsOnlyInMessage =
      name === "AggregateError" ||
      name === "URIError" ||
      (name === "SyntaxError" && message.includes("JSON") && !message.includes("regular"));
    if (!differsOnlyInMessage) return requestFallback();
    const trapMessageAccess = (): void => this.assertRunning(requestFallback());
    Object.defineProperty(this.markPortable(error), "message", {
      get: trapMessageAccess,
      set: trapMessageAccess,
    });
  }
}
