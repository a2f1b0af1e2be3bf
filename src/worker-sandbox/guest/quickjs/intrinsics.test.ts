import { expect, test } from "vitest";
import { createRandom } from "../../../kernel-sim";
import { wasm } from "../testing/run";
import { QuickJsIntrinsics } from "./intrinsics";
import { ImageCache } from "./image-cache";
import { QuickJsVm } from "./vm";

test("the fast path for squares matches the interpreter's pow", () => {
  const { pow } = new QuickJsIntrinsics(wasm, () => new ImageCache(wasm)).math;
  const referencePow = Reflect.get(new QuickJsVm(wasm).abi, "pow");
  const nextRandom = createRandom([1, 2, 3, 4]);
  const sampleNumbers = Array.from(
    { length: 300_000 },
    (_, index) => (nextRandom() - 0.5) * 1.1 ** ((index % 600) - 300),
  );
  expect(
    sampleNumbers.filter(
      (sampleNumber) => !Object.is(pow(sampleNumber, 2), referencePow(sampleNumber, 2)),
    ),
  ).toEqual([]);
  expect(
    sampleNumbers.some(
      (sampleNumber) => sampleNumber * sampleNumber !== referencePow(sampleNumber, 2),
    ),
  ).toBe(true);
});
