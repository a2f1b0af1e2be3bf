import fc from "fast-check";
import { expect, test } from "vitest";
import { applySplices, mergeTexts, computeSplices } from ".";

const arbitraryText = fc.string({ unit: fc.constantFrom("a\n", "b\n", "c", "\r\n", "\n", "🫖") });

test("the splices between two texts transform one into the other", () => {
  fc.assert(
    fc.property(arbitraryText, arbitraryText, (baseText, text) => {
      expect(applySplices(baseText, computeSplices(baseText, text))).toBe(text);
    }),
  );
});

test("merging with an unchanged or identical side returns the other side", () => {
  fc.assert(
    fc.property(arbitraryText, arbitraryText, (baseText, text) => {
      expect(mergeTexts(baseText, text, baseText)).toBe(text);
      expect(mergeTexts(baseText, text, text)).toBe(text);
    }),
  );
});

test("changes to different lines merge, and changes to the same line conflict", () => {
  expect(mergeTexts("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\nd\n")).toBe("A\nb\nC\nd\n");
  expect(mergeTexts("a\nb\n", "a\nmine\n", "a\ntheirs\n")).toBeUndefined();
  expect(mergeTexts("a\n", "a\nmine\n", "a\ntheirs\n")).toBeUndefined();
});
