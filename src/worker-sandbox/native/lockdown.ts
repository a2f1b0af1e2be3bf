import "ses";
import type { QuickJsIntrinsics } from "../guest/quickjs/intrinsics";
import { installDeterministicBuiltins } from "../guest/runtime/deterministic-builtins";
import { makeDatesUtc } from "./dates";
import { ENGINE_ERRORS, ExecutionGuard } from "./execution-guard";

/** Permanently freezes this worker's built-ins. Compartments share them and cannot modify them. */
export function lockDownBuiltins(intrinsics: QuickJsIntrinsics): void {
  installDeterministicBuiltins();
  makeDatesUtc();
  patchRadixFormatting(intrinsics);
  // An error is located by the innermost user frame, which is below all of the host's frames.
  Error.stackTraceLimit = 40;
  repairIntrinsics({
    // Stack traces are needed to locate errors, and the worker's own code needs the untamed
    // built-ins.
    errorTaming: "unsafe",
    stackFiltering: "verbose",
    consoleTaming: "unsafe",
    localeTaming: "unsafe",
    evalTaming: "unsafe-eval",
    errorTrapping: "none",
    unhandledRejectionTrapping: "none",
    reporting: "none",
    // A higher level would modify Array.prototype and Map.prototype, which disables V8's fast
    // iteration.
    overrideTaming: "min",
  });
  for (const { prototype } of [Object, Error, EvalError, ...ENGINE_ERRORS]) {
    allowOverriding(prototype);
  }
  guardRejectionHandlers();
  hardenIntrinsics();
}

/** Keeps `totals["constructor"] = 1` and `this.name = "…"` working once the prototype is frozen. */
function allowOverriding(prototype: object): void {
  for (const [key, { value, writable }] of Object.entries(
    Object.getOwnPropertyDescriptors(prototype),
  )) {
    if (!writable) continue;
    Object.defineProperty(prototype, key, {
      // Hardening traverses properties, and would not reach a value that only a closure references.
      get: Object.assign(() => value, { value }),
      set(this: object, newValue: unknown) {
        Object.defineProperty(this, key, {
          value: newValue,
          writable: true,
          enumerable: true,
          configurable: true,
        });
      },
    });
  }
}

/**
 * Engines print different numbers of fractional digits in a radix other than 10, as in
 * `Math.random().toString(36)`.
 */
function patchRadixFormatting(intrinsics: QuickJsIntrinsics): void {
  const callBuiltinToString = uncurryMethod(Number.prototype, "toString");
  Object.assign(Number.prototype, {
    toString(this: number, radix = 10): string {
      const text = callBuiltinToString(this, radix) as string;
      const isExact = radix === 10 || Number.isSafeInteger(+this) || !Number.isFinite(+this);
      return isExact ? text : intrinsics.formatInRadix(+this, +radix);
    },
  });
}

/** A built-in can reject a promise with no rewritten code in between, as in `.then(JSON.parse)`. */
function guardRejectionHandlers(): void {
  const callBuiltinThen = uncurryMethod(Promise.prototype, "then");
  void Object.assign(Promise.prototype, {
    // oxlint-disable-next-line unicorn/no-thenable
    then(this: Promise<unknown>, onFulfilled: unknown, onRejected: unknown): unknown {
      const guard = ExecutionGuard.current;
      if (!guard || typeof onRejected !== "function")
        return callBuiltinThen(this, onFulfilled, onRejected);
      return callBuiltinThen(this, onFulfilled, (reason: unknown) =>
        onRejected(guard.checkThrown(reason)),
      );
    },
  });
}

function uncurryMethod(prototype: object, name: string): (...args: unknown[]) => unknown {
  return Function.prototype.call.bind(Reflect.get(prototype, name));
}
