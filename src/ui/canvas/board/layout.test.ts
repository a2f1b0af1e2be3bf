import fc from "fast-check";
import { expect, test } from "vitest";
import { parseOutline } from "../../../recipes/edits";
import { computeLayout, findNearestSlot } from "./layout";

const { block: blockArbitrary } = fc.letrec((getArbitrary) => ({
  block: fc.array(getArbitrary("step"), { maxLength: 3 }),
  step: fc.oneof(
    { maxDepth: 3 },
    fc.constant({ let: "a" }),
    fc.record({ do: fc.constant("bank.pay"), onError: getArbitrary("block") }),
    fc.record({ for: fc.constant("a"), steps: getArbitrary("block") }),
    // oxlint-disable-next-line unicorn/no-thenable -- the recipe's own key; never awaited
    fc.record({ if: fc.constant("a"), then: getArbitrary("block"), else: getArbitrary("block") }),
  ),
}));

const hasOverlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const containsBox = (outerBox, innerBox) =>
  outerBox.x <= innerBox.x &&
  outerBox.y <= innerBox.y &&
  outerBox.x + outerBox.width >= innerBox.x + innerBox.width &&
  outerBox.y + outerBox.height >= innerBox.y + innerBox.height;
const getSegmentBox = (a, b) => ({
  x: Math.min(a.x, b.x),
  y: Math.min(a.y, b.y),
  width: Math.abs(a.x - b.x),
  height: Math.abs(a.y - b.y),
});

test("for any recipe, nothing overlaps a card, loop frames contain their bodies, and every slot is reachable", () => {
  fc.assert(
    fc.property(blockArbitrary, (steps) => {
      const outline = parseOutline(JSON.stringify({ steps }));
      const { cards, frames, slots, edges, bounds } = computeLayout(outline, new Set());
      expect(cards.size).toBe(outline.steps.size + 2);
      const segments = edges.flatMap(({ points }) =>
        points.slice(1).map((point, pointIndex) => getSegmentBox(points[pointIndex], point)),
      );
      for (const [id, card] of cards) {
        expect(
          [...cards.values(), ...segments].filter((otherBox) => hasOverlap(card, otherBox)),
        ).toEqual([card]);
        expect(containsBox(bounds, card)).toBe(true);
        for (const [loopId, frame] of frames) {
          if (id !== loopId)
            expect(
              id.startsWith(`${loopId}.`) ? containsBox(frame, card) : !hasOverlap(frame, card),
            ).toBe(true);
        }
      }
      expect(slots.map((slot) => findNearestSlot(slots, slot))).toEqual(slots);
    }),
  );
});

test("a collapsed step is one card, and a point far from the recipe has no nearest slot", () => {
  const outline = parseOutline("steps: [{ for: a, steps: [{ let: b }] }]");
  const { cards, slots } = computeLayout(outline, new Set(["steps.0"]));
  expect([...cards.keys()]).toEqual(["input", "steps.0", "return"]);
  expect(findNearestSlot(slots, { x: 900, y: 50 })).toBeUndefined();
});
