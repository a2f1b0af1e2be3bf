import { getOrInsertComputed } from "../../../kernel-sim";
import type { QuickJsAbi, Pointer } from "./abi";

type WasmFunction = (...values: number[]) => number;

/**
 * Intercepts QuickJS's calls to `malloc`, which are infrequent because small values share blocks.
 * It reports a failed allocation to the host, as QuickJS would convert it to a sometimes catchable
 * exception. It also allows trimming the start of a block without moving it.
 */
export class Allocator {
  /** Maps the address that QuickJS holds for each trimmed block to the block's real start. */
  readonly #blockStarts = new Map<Pointer, Pointer>();

  constructor(abi: QuickJsAbi, onAllocation: (hasSucceeded: boolean) => void) {
    const table = abi.__indirect_function_table;
    // A JSRuntime begins with the table indices of its five allocator functions.
    const tableIndices = [...new Uint32Array(abi.memory.buffer, abi.qjs_get_runtime_ptr(), 5)];
    const [calloc, malloc, free, realloc, getUsableSize] = tableIndices.map((tableIndex) =>
      table.get(tableIndex),
    ) as WasmFunction[];
    const reportAllocation = (block: Pointer, byteCount: number): Pointer => {
      onAllocation(block !== 0 || byteCount === 0);
      return block;
    };
    const hooks: WasmFunction[] = [
      (state, elementCount, elementSize) =>
        reportAllocation(calloc!(state, elementCount, elementSize), elementCount * elementSize),
      (state, byteCount) => reportAllocation(malloc!(state, byteCount), byteCount),
      (state, block) => free!(state, this.#untrackBlock(block)),
      (state, block, byteCount) => {
        const blockStart = this.#untrackBlock(block);
        if (blockStart !== block)
          new Uint8Array(abi.memory.buffer).copyWithin(
            blockStart,
            block,
            blockStart + getUsableSize!(blockStart),
          );
        return reportAllocation(realloc!(state, blockStart, byteCount), byteCount);
      },
      (block) => getUsableSize!(this.#blockStarts.get(block) ?? block),
    ];
    hooks.forEach((hook, index) =>
      table.set(
        tableIndices[index]!,
        toWasmFunction(hook, table.get(tableIndices[index]!) !== free),
      ),
    );
  }

  /** Records that QuickJS now refers to `block` by the address `block + bytes`. */
  trim(block: Pointer, bytes: number): void {
    this.#blockStarts.set(block + bytes, this.#untrackBlock(block));
  }

  reset(): void {
    if (this.#blockStarts.size > 0) this.#blockStarts.clear();
  }

  #untrackBlock(block: Pointer): Pointer {
    const blockStart = this.#blockStarts.get(block);
    if (blockStart === undefined) return block;
    this.#blockStarts.delete(block);
    return blockStart;
  }
}

const WASM_TYPE_I32 = 0x7f;
const adapterModules = new Map<string, WebAssembly.Module>();

/**
 * A table accepts only WebAssembly functions, so wrap `hook` in a module that re-exports its one
 * import.
 */
function toWasmFunction(hook: WasmFunction, hasResult: boolean): WasmFunction {
  const encodeI32Vector = (elementCount: number): number[] => [
    elementCount,
    ...Array<number>(elementCount).fill(WASM_TYPE_I32),
  ];
  const type = [1, 0x60, ...encodeI32Vector(hook.length), ...encodeI32Vector(Number(hasResult))];
  const adapterModule = getOrInsertComputed(adapterModules, type.join(), () => {
    const header = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
    const [imports, exports] = [
      [2, 5, 1, 0, 0, 0, 0],
      [7, 4, 1, 0, 0, 0],
    ];
    return new WebAssembly.Module(
      Uint8Array.of(...header, 1, type.length, ...type, ...imports, ...exports),
    );
  });
  return new WebAssembly.Instance(adapterModule, { "": { "": hook } }).exports[""] as WasmFunction;
}
