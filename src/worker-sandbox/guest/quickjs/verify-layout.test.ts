import { expect, test } from "vitest";
import { compileQuickJs } from "../../start/wasm";
import { ImageCache } from "./image-cache";
import { ValueMarshaller } from "./marshaller";
import { ARRAY_LAYOUT } from "./shift";
import { assertArrayLayout } from "./verify-layout";

const imageCache = new ImageCache(compileQuickJs());

function verifyLayout(layout) {
  const vm = imageCache.acquireVm();
  try {
    assertArrayLayout(vm, new ValueMarshaller(vm, imageCache.handles), layout);
  } finally {
    imageCache.releaseVm(vm);
  }
}

test("the installed engine has the expected array layout", () => {
  expect(() => verifyLayout(ARRAY_LAYOUT)).not.toThrow();
});

test.each(Object.keys(ARRAY_LAYOUT))("any other index for `%s` is rejected", (field) => {
  for (let index = 0; index < 12; index++) {
    if (index === ARRAY_LAYOUT[field]) continue;
    expect(() => verifyLayout({ ...ARRAY_LAYOUT, [field]: index }), `${index}`).toThrow(
      "unexpected array layout",
    );
  }
});
