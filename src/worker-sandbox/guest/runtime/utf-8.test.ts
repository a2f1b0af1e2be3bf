import fc from "fast-check";
import { expect, test } from "vitest";
import * as polyfill from "./utf-8";

const BOUNDARY_BYTES = [
  0, 0x41, 0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbb, 0xbf, 0xc1, 0xc2, 0xe0, 0xed, 0xef, 0xf0, 0xf1, 0xf4,
  0xf5,
];

test("decodes any bytes like the platform's TextDecoder", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...BOUNDARY_BYTES)), (byteValues) => {
      const bytes = Uint8Array.from(byteValues);
      expect(new polyfill.TextDecoder().decode(bytes)).toBe(new TextDecoder().decode(bytes));
    }),
    { numRuns: 3000, examples: [[[0xef, 0xbb, 0xbf, 0x41]]] },
  );
});

test("encodes any string like the platform's TextEncoder", () => {
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), (text) => {
      expect(new polyfill.TextEncoder().encode(text)).toEqual(new TextEncoder().encode(text));
    }),
    { examples: [["a\ud800b\udc00"]] },
  );
});
