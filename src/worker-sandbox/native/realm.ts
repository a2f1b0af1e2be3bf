import {
  isStackOverflow,
  Halt,
  getOrInsertComputed,
  type Json,
  type SourceLocation,
  type SettledCall,
} from "../../kernel-sim";
import type { LinkedFunction } from "../guest/code/link";
import type { Realm } from "../guest/engine";
import type { GuestInvocation } from "../guest/invocation";
import type { QuickJsIntrinsics } from "../guest/quickjs/intrinsics";
import { createStackLimitError } from "../guest/recursion";
import { bootRuntime } from "../guest/runtime/boot";
import { inspectValue } from "../guest/runtime/inspect";
import { installPlatform } from "../guest/runtime/platform";
import { HostOpcode, type GuestEntryPoints, type HostFunction } from "../guest/runtime/protocol";
import { WEB_SCRIPT } from "../guest/scripts";
import { findEngineDependence } from "./code/engine-dependence";
import { installCompartmentGlobals } from "./globals";
import { InterpreterFallback } from "./fallback/interpreter-fallback";
import { CompartmentScripts, type ModuleFactory } from "./code/scripts";
import type { RealmScheduler } from "./realm-scheduler";
import { copyIntoGuest, nativeReader } from "./values";
import { ExecutionGuard } from "./execution-guard";

const scriptCache = new WeakMap<LinkedFunction, CompartmentScripts | InterpreterFallback>();

/** One invocation in a fresh Compartment. The `steps` and `heap` limits cannot be enforced here. */
export class NativeRealm implements Realm {
  readonly #scripts: CompartmentScripts;
  readonly #guard = new ExecutionGuard((stack) => this.#findStackLocation(stack));
  readonly #entryPoints: GuestEntryPoints;

  constructor(
    private readonly invocation: GuestInvocation,
    intrinsics: QuickJsIntrinsics,
    private readonly scheduler: RealmScheduler,
  ) {
    const { linkedFunction } = invocation;
    const scripts = getOrInsertComputed(scriptCache, linkedFunction, () =>
      compileScripts(linkedFunction),
    );
    if (scripts instanceof InterpreterFallback) throw scripts;
    this.#scripts = scripts;
    invocation.captureStack = () => scripts.restoreStackColumns(new Error().stack ?? "");

    const compartment = new Compartment();
    const globalObject = compartment.globalThis;
    const evaluateScript = (script: string): unknown =>
      compartment.evaluate(script, { __rejectSomeDirectEvalExpressions__: false });
    const callHost: HostFunction = (opcode, firstOperand, secondOperand, thirdOperand) =>
      this.#runHostCode(() =>
        this.#handleHostCall(opcode, firstOperand, secondOperand, thirdOperand),
      );
    installCompartmentGlobals(globalObject, callHost, intrinsics);
    installPlatform(
      globalObject,
      callHost,
      () => evaluateScript(WEB_SCRIPT) as Record<string, unknown>,
    );
    const moduleBodies = scripts.texts.map((text, index) => {
      try {
        return (evaluateScript(text) as ModuleFactory)(
          globalObject,
          this.#guard,
          intrinsics.exponentiate,
        );
      } catch (error) {
        const { file } = linkedFunction.modules[index]!;
        throw new InterpreterFallback(
          `contains code that the native engine rejects (${inspectValue(error)})`,
          { file },
          0,
        );
      }
    });
    this.#entryPoints = bootRuntime(callHost, linkedFunction.manifest, moduleBodies);
  }

  startPure(input: Json): void {
    const restoreGuard = this.#guard.enter();
    this.#runGuestCode(() => this.#entryPoints.startPure(copyIntoGuest(input)));
    restoreGuard();
    this.#throwIfEnded();
  }

  start(input: Json): Promise<void> {
    return this.#runAndDrainJobs(() => this.#entryPoints.start(copyIntoGuest(input)));
  }

  settle(settledCall: SettledCall): Promise<void> {
    return this.#runAndDrainJobs(() =>
      this.#entryPoints.settle(copyIntoGuest(settledCall as Json) as SettledCall),
    );
  }

  /**
   * Pure Functions run in the same scheduler slot, so only the interpreter can attribute a
   * rejection to its invocation.
   */
  checkRejections(): void {
    if (this.#guard.rejections.size > 0) this.#guard.requestFallback("left a rejection unhandled");
    this.#throwIfEnded();
  }

  close(): void {
    this.#guard.end();
  }

  #handleHostCall(
    opcode: number,
    firstOperand: unknown,
    secondOperand: unknown,
    thirdOperand: unknown,
  ): unknown {
    const { invocation } = this;
    const secondArgument =
      opcode === HostOpcode.reportUncaught && typeof secondOperand === "string"
        ? this.#scripts.restoreStackColumns(secondOperand)
        : secondOperand;
    return copyIntoGuest(
      invocation.handleHostCall(nativeReader, opcode, firstOperand, secondArgument, thirdOperand),
      (row, hostRow) => {
        const hiddenProps = invocation.access.getHiddenProps(hostRow);
        if (hiddenProps) this.#entryPoints.hide(row, [...hiddenProps]);
      },
    );
  }

  #runHostCode(callback: () => unknown): unknown {
    const guard = this.#guard;
    guard.assertRunning();
    try {
      return callback();
    } catch (error) {
      guard.assertRunning();
      // End the invocation first, as finding the location may overflow the stack.
      guard.end(error);
      if (error instanceof Halt)
        guard.cause = error.withLocation(this.invocation.access.getLocation());
      return guard.assertRunning();
    }
  }

  #runGuestCode(callback: () => void): void {
    try {
      callback();
    } catch (error) {
      this.#guard.end(error);
    }
  }

  async #runAndDrainJobs(callback: () => void): Promise<void> {
    await this.scheduler.runExclusively(this.#guard, () => this.#runGuestCode(callback));
    this.#throwIfEnded();
  }

  #throwIfEnded(): void {
    const { ended, cause } = this.#guard;
    if (!ended) return;
    if (!isStackOverflow(cause)) throw cause;
    throw createStackLimitError().withLocation(
      this.#findStackLocation((cause as Error).stack ?? ""),
    );
  }

  #findStackLocation(stack: string): SourceLocation {
    return this.invocation.linkedFunction.findStackLocation(
      this.#scripts.restoreStackColumns(stack),
    );
  }
}

function compileScripts(linkedFunction: LinkedFunction): CompartmentScripts | InterpreterFallback {
  const reason = findEngineDependence(linkedFunction.modules);
  return reason
    ? new InterpreterFallback(reason, { file: linkedFunction.fn.file }, 0)
    : new CompartmentScripts(linkedFunction);
}
