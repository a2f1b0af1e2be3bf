import {
  isStackOverflow,
  Halt,
  createLimitError,
  type Json,
  type Limits,
  type SettledCall,
} from "../../../kernel-sim";
import { createUnreadableValueError } from "../boundary";
import { findCallFreeLoop } from "../code/call-free-loop";
import type { Realm } from "../engine";
import { createStackLimitError } from "../recursion";
import type { GuestInvocation } from "../invocation";
import { HostOpcode } from "../runtime/protocol";
import { WEB_SCRIPT } from "../scripts";
import { getPayload, JS_UNDEFINED, type Pointer, type JsValue } from "./abi";
import { EngineOpcode } from "./engine-opcode";
import type { FunctionImage, ImageCache } from "./image-cache";
import { OutOfMemoryError, type QuickJsVm, type VmCallbacks } from "./vm";
import { shiftDenseArray } from "./shift";
import { PendingException, ValueMarshaller } from "./marshaller";

const STEPS_PER_POLL = 10_000;
/**
 * Addresses are read as signed 32-bit integers, so the heap is capped at this size regardless of
 * `limits.heap`.
 */
const MAX_HEAP_BYTES = 0x7000_0000;
/**
 * The bytes that a guest can allocate before the first cycle collection. Most invocations allocate
 * less.
 */
const INITIAL_GC_THRESHOLD_BYTES = 2 << 20;

/**
 * One invocation on a restored VM. A `Halt` unwinds the WebAssembly frames directly, so no guest
 * code runs after it. The next `restoreImage` discards any inconsistent state that this leaves.
 */
export class QuickJsRealm implements Realm, VmCallbacks {
  readonly #imageCache: ImageCache;
  readonly #invocation: GuestInvocation;
  readonly #limits: Limits;
  readonly #entryPoints: FunctionImage["entryPoints"];
  readonly #vm: QuickJsVm;
  readonly #marshaller: ValueMarshaller;
  /** The boxed reason of each rejected promise that has no handler yet. */
  readonly #rejections = new Map<JsValue, readonly [promise: Pointer, reason: Pointer]>();
  #stepCount = 0;
  #remainingTimeMs: number;
  #enteredAtMs = 0;
  #interruptHalt: Halt | undefined;

  constructor(imageCache: ImageCache, invocation: GuestInvocation) {
    const image = imageCache.getFunctionImage(invocation.linkedFunction, invocation.probe);
    const { limits } = invocation.access;
    this.#imageCache = imageCache;
    this.#invocation = invocation;
    this.#limits = limits;
    this.#remainingTimeMs = limits.time * 1000;
    this.#entryPoints = image.entryPoints;
    this.#vm = imageCache.acquireVm(image);
    this.#marshaller = new ValueMarshaller(this.#vm, imageCache.handles);
    this.#vm.callbacks = this;
    invocation.captureStack = () => this.#captureStack();

    const { abi } = this.#vm;
    const usedBytes = abi.qjs_get_allocated_size();
    abi.qjs_set_memory_limit(usedBytes + Math.min(limits.heap, MAX_HEAP_BYTES));
    abi.qjs_set_gc_threshold(usedBytes + Math.min(limits.heap / 2, INITIAL_GC_THRESHOLD_BYTES));
  }

  startPure(input: Json): void {
    this.#runGuestCode(() => this.#callEntryPoint(this.#entryPoints.startPure, input));
  }

  start(input: Json): void {
    this.#callAndDrainJobs(this.#entryPoints.start, input);
  }

  settle(settledCall: SettledCall): void {
    this.#callAndDrainJobs(this.#entryPoints.settle, settledCall as Json);
  }

  checkRejections(): void {
    for (const [, reason] of this.#rejections.values()) {
      this.#runGuestCode(() =>
        this.#marshaller.callFunction(this.#entryPoints.fail, this.#vm.unboxValue(reason)),
      );
    }
  }

  close(): void {
    this.#invocation.captureStack = () => "";
    this.#imageCache.releaseVm(this.#vm);
  }

  handleHostCall(argumentCount: number, argumentsPointer: Pointer): JsValue {
    const opcode = getPayload(this.#getArgument(0, argumentCount, argumentsPointer));
    const firstOperand = this.#getArgument(1, argumentCount, argumentsPointer);
    const secondOperand = this.#getArgument(2, argumentCount, argumentsPointer);
    const thirdOperand = this.#getArgument(3, argumentCount, argumentsPointer);
    const marshaller = this.#marshaller;
    if (opcode >= HostOpcode.get) {
      const result = this.#invocation.handleHostCall(
        marshaller,
        opcode,
        firstOperand,
        secondOperand,
        thirdOperand,
      );
      if (!this.#invocation.access.hasHiddenProps) return marshaller.createValue(result);
      return marshaller.createValue(result, (row, hostRow) => this.#hideProps(row, hostRow));
    }
    if (opcode === EngineOpcode.loadWeb) return marshaller.evaluateScript(WEB_SCRIPT, "runtime");
    return (
      shiftDenseArray(this.#vm, firstOperand) ??
      this.#vm.abi.JS_DupValue(this.#imageCache.handles.context, secondOperand)
    );
  }

  pollInterrupt(): void {
    // Instrumentation would inflate the step count, and a probe enforces its own limits.
    if (this.#invocation.probe) return;
    this.#stepCount += STEPS_PER_POLL;
    const isOverStepLimit = this.#stepCount > this.#limits.steps;
    if (isOverStepLimit || performance.now() - this.#enteredAtMs > this.#remainingTimeMs) {
      throw (this.#interruptHalt = createLimitError(
        isOverStepLimit ? "steps" : "time",
        this.#limits,
      ));
    }
  }

  trackRejection(promise: Pointer, reason: Pointer, isHandled: boolean): void {
    const vm = this.#vm;
    const key = vm.unboxValue(promise);
    if (!isHandled) return void this.#rejections.set(key, [promise, reason]);
    for (const boxPointer of [promise, reason, ...(this.#rejections.get(key) ?? [])]) {
      vm.abi.qjs_free_value(boxPointer);
    }
    this.#rejections.delete(key);
  }

  getTimeMs(): number {
    return Date.parse(this.#invocation.access.getCurrentTime());
  }

  #hideProps(row: JsValue, hostRow: Json): void {
    const hiddenProps = this.#invocation.access.getHiddenProps(hostRow);
    if (!hiddenProps) return;
    const props = this.#marshaller.createValue(hiddenProps);
    this.#marshaller.callFunction(this.#entryPoints.hide, row, props);
    this.#marshaller.release(props);
  }

  #getArgument(index: number, argumentCount: number, argumentsPointer: Pointer): JsValue {
    return index < argumentCount
      ? this.#vm.unboxValue(this.#vm.u32[argumentsPointer / 4 + index]!)
      : JS_UNDEFINED;
  }

  #callEntryPoint(entryPoint: JsValue, json: Json): void {
    const argument = this.#marshaller.createValue(json);
    this.#marshaller.callFunction(entryPoint, argument);
    this.#marshaller.release(argument);
  }

  #callAndDrainJobs(entryPoint: JsValue, json: Json): void {
    this.#runGuestCode(() => {
      this.#callEntryPoint(entryPoint, json);
      let status: number;
      do status = this.#vm.abi.qjs_execute_pending_job();
      while (status > 0);
      if (status < 0) throw new PendingException();
    });
  }

  #runGuestCode(callback: () => void): void {
    this.#enteredAtMs = performance.now();
    try {
      callback();
    } catch (error) {
      const { linkedFunction } = this.#invocation;
      const [halt, stack] = [this.#toHalt(error), this.#captureStackAfterHalt()];
      const loopLocation =
        halt === this.#interruptHalt ? findCallFreeLoop(stack, linkedFunction.modules) : undefined;
      throw halt.withLocation(loopLocation ?? linkedFunction.findStackLocation(stack));
    }
    this.#remainingTimeMs -= performance.now() - this.#enteredAtMs;
  }

  #toHalt(error: unknown): Halt {
    if (error instanceof Halt) return error;
    const isStackTrap = error instanceof WebAssembly.RuntimeError && /bounds/.test(error.message);
    if (isStackTrap || isStackOverflow(error)) return createStackLimitError();
    if (error instanceof OutOfMemoryError) return createLimitError("heap", this.#limits);
    // The runtime catches the Function's exceptions, so this one was thrown while the host read a
    // value.
    if (error instanceof PendingException) return createUnreadableValueError();
    throw error;
  }

  /**
   * Returns the stack trace of an interrupted VM, or "" if its state is too corrupt to produce one.
   */
  #captureStackAfterHalt(): string {
    this.#vm.callbacks = undefined;
    this.#vm.prepareForInspection();
    try {
      return this.#captureStack();
    } catch {
      return "";
    }
  }

  #captureStack(): string {
    const marshaller = this.#marshaller;
    const error = this.#vm.abi.JS_NewError(this.#imageCache.handles.context);
    const stack = marshaller.getProperty(error, "stack");
    const text = marshaller.peek(stack);
    marshaller.release(stack);
    marshaller.release(error);
    return typeof text === "string" ? text : "";
  }
}
