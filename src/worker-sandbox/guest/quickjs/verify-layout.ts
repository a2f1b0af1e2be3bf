import { getPayload, type JsValue } from "./abi";
import { FAST_SHIFT_THRESHOLD } from "./engine-opcode";
import type { ValueMarshaller } from "./marshaller";
import { ARRAY_LAYOUT, findDenseArray } from "./shift";
import type { QuickJsVm } from "./vm";

const SAMPLE_LENGTH = FAST_SHIFT_THRESHOLD + 8;
const [FIRST_ITEM, LAST_ITEM] = [1234, 5678];

/**
 * Evaluates to a dense array, followed by values that must never be shifted in place. One item is
 * popped, so that the capacity of the dense array differs from its count.
 */
const SAMPLES_SCRIPT = `(() => {
  const dense = Array.from(new Uint8Array(${SAMPLE_LENGTH + 1}));
  dense.pop();
  dense[0] = ${FIRST_ITEM};
  dense[${SAMPLE_LENGTH - 1}] = ${LAST_ITEM};
  const [sparse, padded] = [dense.slice(), dense.slice()];
  delete sparse[1];
  padded.length++;
  const typed = new Float64Array(${SAMPLE_LENGTH});
  return [dense, Object.preventExtensions(dense.slice()), sparse, padded, typed];
})()`;

/**
 * Checks `layout` against arrays that the engine builds, before `shiftDenseArray` writes with it.
 * It only reads the engine's memory.
 * @throws {Error} If the engine stores arrays differently.
 */
export function assertArrayLayout(
  vm: QuickJsVm,
  marshaller: ValueMarshaller,
  layout = ARRAY_LAYOUT,
): void {
  const sampleArrays = marshaller.evaluateScript(SAMPLES_SCRIPT, "runtime");
  const [denseSample, ...unshiftableSamples] = Array.from(
    { length: marshaller.getLength(sampleArrays) },
    (_, index) => marshaller.getItem(sampleArrays, index),
  );

  const isReadCorrectly = (array: JsValue): boolean => {
    const denseArray = findDenseArray(vm, array, layout);
    if (denseArray?.count !== SAMPLE_LENGTH) return false;
    const items = new BigInt64Array(vm.abi.memory.buffer, denseArray.itemsAddress, SAMPLE_LENGTH);
    const capacity = vm.u32[denseArray.objectIndex + layout.capacity]!;
    return (
      getPayload(items.at(0)!) === FIRST_ITEM &&
      getPayload(items.at(-1)!) === LAST_ITEM &&
      capacity > SAMPLE_LENGTH &&
      capacity <= 2 * SAMPLE_LENGTH
    );
  };
  if (
    isReadCorrectly(denseSample!) &&
    unshiftableSamples.every((array) => !findDenseArray(vm, array, layout))
  )
    return;
  throw new Error(
    "The installed `quickjs-wasi` has an unexpected array layout. Install the version that Ringside's package.json pins.",
  );
}
