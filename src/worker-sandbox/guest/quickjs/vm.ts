import type { QuickJsAbi, Pointer, JsValue } from "./abi";
import { Allocator } from "./allocator";

/**
 * The linker puts the C stack first in memory, growing down from this address. It is empty between
 * calls.
 */
const STACK_TOP = 1 << 20;

/**
 * The stack size available to the guest. Its stack pointer starts at this address, so that an
 * overflow wraps below 0 and causes a WebAssembly trap, which no `try` can catch. A much larger
 * value would overflow a browser worker's native stack.
 */
const STACK_SIZE = 160 << 10;

/**
 * Allocated up front, because memory cannot shrink and a VM whose memory has grown is discarded.
 */
const HEAP_RESERVE_BYTES = 4 << 20;

const PAGE_SIZE = 1 << 16;

/** Leaves the top of the address space unmapped, which the stack overflow trap depends on. */
const MAX_DOUBLING_BYTES = 512 << 20;

/** The complete state of a VM between calls. */
export interface MemoryImage {
  readonly bytes: Uint8Array;
  readonly memorySize: number;
}

/** Thrown through the guest's frames when an allocation exceeds its memory limit. */
export class OutOfMemoryError {}

/** The callbacks of a running VM. Each may throw, which unwinds every guest frame. */
export interface VmCallbacks {
  /** `argumentsPointer` points to `argumentCount` pointers to values. */
  handleHostCall(argumentCount: number, argumentsPointer: Pointer): JsValue;
  /** Called once every 10,000 loop iterations and function calls. */
  pollInterrupt(): void;
  trackRejection(promise: Pointer, reason: Pointer, isHandled: boolean): void;
  getTimeMs(): number;
}

/**
 * One instance of the QuickJS module. All of its state is in its memory, so it can be restored from
 * an image.
 */
export class QuickJsVm {
  readonly abi: QuickJsAbi;
  callbacks: VmCallbacks | undefined;
  #u8 = new Uint8Array();
  #u32 = new Uint32Array();
  #i64 = new BigInt64Array();
  #memorySize = 0;
  #doubledSize = 0;
  #allocator: Allocator | undefined;

  constructor(wasm: WebAssembly.Module) {
    const returnEnosys = (): number => 52;
    const imports = {
      env: {
        host_call: (
          _name: Pointer,
          _length: number,
          _self: Pointer,
          argumentCount: number,
          argumentsPointer: Pointer,
        ) => this.#boxValue(this.callbacks!.handleHostCall(argumentCount, argumentsPointer)),
        host_interrupt: () => this.callbacks?.pollInterrupt(),
        host_promise_rejection: (promise: Pointer, reason: Pointer, isHandled: number) =>
          this.callbacks?.trackRejection(promise, reason, isHandled !== 0),
        host_get_timezone_offset: () => 0,
        host_module_normalize: () => 0,
        host_module_load: () => 0,
      },
      wasi_snapshot_preview1: {
        clock_time_get: (_clock: number, _precision: bigint, outPointer: Pointer) => {
          const nanoseconds = BigInt(this.callbacks?.getTimeMs() ?? 0) * 1_000_000n;
          this.i64[outPointer >>> 3] = nanoseconds;
        },
        random_get: () => 0,
        fd_close: returnEnosys,
        fd_fdstat_get: returnEnosys,
        fd_seek: returnEnosys,
        fd_write: returnEnosys,
      },
    };
    this.abi = new WebAssembly.Instance(wasm, imports).exports as unknown as QuickJsAbi;
  }

  // Growing the memory detaches every view, which sets its length to 0.
  get u8(): Uint8Array {
    return this.#u8.length > 0 ? this.#u8 : (this.#u8 = new Uint8Array(this.abi.memory.buffer));
  }

  get u32(): Uint32Array {
    return this.#u32.length > 0 ? this.#u32 : (this.#u32 = new Uint32Array(this.abi.memory.buffer));
  }

  get i64(): BigInt64Array {
    return this.#i64.length > 0
      ? this.#i64
      : (this.#i64 = new BigInt64Array(this.abi.memory.buffer));
  }

  /** Installed on the first `restoreImage`, as it needs an initialized JSRuntime. */
  get allocator(): Allocator {
    return (this.#allocator ??= new Allocator(this.abi, (hasSucceeded) =>
      this.#handleAllocation(hasSucceeded),
    ));
  }

  get hasGrown(): boolean {
    return this.u8.length > this.#memorySize;
  }

  /** Initializes QuickJS from scratch, instead of from an image. */
  initialize(): void {
    const { abi } = this;
    abi._initialize();
    abi.free(abi.malloc(HEAP_RESERVE_BYTES));
    abi.qjs_init();
    abi.qjs_set_max_stack_size(0);
    abi.qjs_set_interrupt_handler(1);
    abi.qjs_set_promise_rejection_handler(1);
  }

  captureImage(): MemoryImage {
    const { abi } = this;
    abi.qjs_run_gc();
    // A large block is normally allocated from the unused end of the heap. Its size header confirms
    // this.
    const block = abi.malloc(HEAP_RESERVE_BYTES / 2);
    abi.free(block);
    const memorySize = (this.#memorySize = this.u8.length);
    const isLastBlock = block + this.u32[block / 4 - 1]! > memorySize - PAGE_SIZE;
    return { bytes: this.u8.slice(STACK_TOP, isLastBlock ? block : memorySize), memorySize };
  }

  restoreImage({ bytes, memorySize }: MemoryImage): void {
    const missingBytes = memorySize - this.u8.length;
    if (missingBytes > 0) this.abi.memory.grow(missingBytes / PAGE_SIZE);
    this.#memorySize = this.#doubledSize = memorySize;
    this.u8.set(bytes, STACK_TOP);
    this.abi.__stack_pointer.value = STACK_SIZE;
    this.allocator.reset();
  }

  /** Allows an interrupted VM to produce a stack trace, without overwriting its frames. */
  prepareForInspection(): void {
    this.abi.__stack_pointer.value = STACK_TOP;
    this.abi.qjs_set_memory_limit(0);
    this.abi.qjs_set_gc_threshold(-1);
  }

  unboxValue(boxPointer: Pointer): JsValue {
    return this.i64[boxPointer >>> 3]!;
  }

  #handleAllocation(hasSucceeded: boolean): void {
    if (!hasSucceeded) throw new OutOfMemoryError();
    // `malloc` grows the memory one page at a time, which is slow in V8, so double it instead.
    const memorySize = this.u8.length;
    if (memorySize <= this.#doubledSize || memorySize > MAX_DOUBLING_BYTES) return;
    this.abi.free(this.abi.malloc(memorySize));
    this.#doubledSize = this.u8.length;
  }

  #boxValue(value: JsValue): Pointer {
    const boxPointer = this.abi.malloc(8);
    this.i64[boxPointer >>> 3] = value;
    return boxPointer;
  }
}
