import fc from "fast-check";
import { expect, test } from "vitest";
import { addDays, daysBetween, fixed, round, toScale } from ".";

test.each([
  [1.005, 2, 1.01],
  [-1.005, 2, -1.01],
  [0.49999999999999994, 0, 0],
  [5e-7, 6, 0.000001],
  [99.995, 2, 100],
  [-0.004, 2, 0],
])("round(%d, %d) is %d", (value, decimalPlaces, expected) =>
  expect(round(value, decimalPlaces)).toBe(expected),
);

test.each([
  [0.1 + 0.2, 0.3],
  [0.1 + 0.2 - 0.3, 0],
  [1_000_000.1 - 1_000_000, 0.1],
  [9_999_999_999_999.99, 9_999_999_999_999.99],
  [1.005, undefined],
  [1.000000001, undefined],
  [1 / 3, undefined],
  [123_456_789_012.345, undefined],
  [1e13, undefined],
])("at scale 2, %d is %d", (value, expected) => expect(toScale(value, 2)).toBe(expected));

test("fixed preserves every cent of any amount", () => {
  fc.assert(
    fc.property(fc.integer({ min: 100, max: 1e15 - 1 }), (cents) => {
      expect(fixed(cents / 100, 2).replace(".", "")).toBe(String(cents));
    }),
  );
});

test("round equals the number that fixed formats", () => {
  const numberArbitrary = fc.oneof(
    fc.double({ min: -1e13, max: 1e13, noNaN: true }),
    fc.integer().map((thousandths) => thousandths / 1000),
  );
  const property = fc.property(
    numberArbitrary,
    fc.nat(8),
    (value, decimalPlaces) => round(value, decimalPlaces) === Number(fixed(value, decimalPlaces)),
  );
  fc.assert(property, { numRuns: 5000 });
});

test("daysBetween is the inverse of addDays", () => {
  fc.assert(
    fc.property(fc.integer({ min: -700_000, max: 700_000 }), (dayCount) => {
      expect(daysBetween("2026-03-29", addDays("2026-03-29", dayCount))).toBe(dayCount);
    }),
  );
});
