import { getPayload, getTag, JsTag, type JsValue } from "./abi";
import { FAST_SHIFT_THRESHOLD } from "./engine-opcode";
import type { QuickJsVm } from "./vm";

/** The indexes of the 32-bit words of a QuickJS `JSObject` that holds an array. */
export interface ArrayLayout {
  /** The class id and the flags. */
  readonly flags: number;
  /** A pointer to the property values, of which `length` is the first. */
  readonly properties: number;
  readonly capacity: number;
  /** A pointer to the first item. */
  readonly items: number;
  readonly count: number;
}

/** The layout in the pinned `quickjs-wasi`. `assertArrayLayout` verifies it at start-up. */
export const ARRAY_LAYOUT: ArrayLayout = {
  flags: 2,
  properties: 4,
  capacity: 6,
  items: 7,
  count: 8,
};

const CLASS_AND_FLAGS_MASK = 0xffff_00ff;
/** The class id and flags of an ordinary, dense, extensible array. */
const DENSE_ARRAY_FLAGS = 0x0002_001a;
/** The size of an item, and of the allocation header before the first item. */
const SLOT_BYTES = 8;
/** Marks the header of an allocation that does not share its block. */
const DEDICATED_BLOCK_MARK = 0xffff;

/** The fields of an array whose first item can be removed in place. */
interface DenseArray {
  /** The word index of the `JSObject`. */
  readonly objectIndex: number;
  /** The word index of the `length` property's value. */
  readonly lengthIndex: number;
  readonly itemsAddress: number;
  readonly count: number;
}

/**
 * Reads `array` from the engine's memory. Returns `undefined` unless it is an ordinary dense array
 * of more than `FAST_SHIFT_THRESHOLD` items.
 */
export function findDenseArray(
  { u32 }: QuickJsVm,
  array: JsValue,
  layout = ARRAY_LAYOUT,
): DenseArray | undefined {
  if (getTag(array) !== JsTag.object) return undefined;
  const objectIndex = getPayload(array) >>> 2;
  if ((u32[objectIndex + layout.flags]! & CLASS_AND_FLAGS_MASK) !== DENSE_ARRAY_FLAGS)
    return undefined;
  const elementCount = u32[objectIndex + layout.count]!;
  const lengthIndex = u32[objectIndex + layout.properties]! >>> 2;
  if (elementCount <= FAST_SHIFT_THRESHOLD || u32[lengthIndex] !== elementCount) return undefined;
  const itemsAddress = u32[objectIndex + layout.items]!;
  const header = u32[(itemsAddress - SLOT_BYTES) / 4]!;
  if ((header & DEDICATED_BLOCK_MARK) !== DEDICATED_BLOCK_MARK) return undefined;
  return { objectIndex, lengthIndex, itemsAddress, count: elementCount };
}

/**
 * `Array.prototype.shift` in constant time. QuickJS moves every item, so draining a queue is
 * quadratic. This moves the allocation header over the first item instead, as V8 does.
 * @returns The removed item, or `undefined` if `findDenseArray` rejects `array`.
 */
export function shiftDenseArray(vm: QuickJsVm, array: JsValue): JsValue | undefined {
  const denseArray = findDenseArray(vm, array);
  if (denseArray === undefined) return undefined;
  const { objectIndex, lengthIndex, itemsAddress, count: elementCount } = denseArray;
  const { u32, i64 } = vm;
  const firstSlot = itemsAddress / SLOT_BYTES;

  const firstItem = i64[firstSlot]!;
  i64[firstSlot] = i64[firstSlot - 1]!;
  vm.allocator.trim(itemsAddress - SLOT_BYTES, SLOT_BYTES);
  u32[objectIndex + ARRAY_LAYOUT.items] = itemsAddress + SLOT_BYTES;
  u32[objectIndex + ARRAY_LAYOUT.capacity]!--;
  u32[objectIndex + ARRAY_LAYOUT.count] = u32[lengthIndex] = elementCount - 1;
  return firstItem;
}
