import { expect, test } from "vitest";
import { buildPlot, computeTicks } from "./series";

test.each([
  [
    [
      { n: 1, k: "a" },
      { n: 2, k: "b" },
    ],
  ],
  [
    [
      ["a", 1],
      ["b", 2],
    ],
  ],
  [{ a: 1, b: 2 }],
])("%j can be plotted", (value) =>
  expect(buildPlot(value)).toMatchObject({ labels: ["a", "b"], series: [{ values: [1, 2] }] }),
);

test.each([
  [3],
  [[1, 2]],
  [
    [
      { a: "x", b: "y" },
      { a: "z", b: "w" },
    ],
  ],
  [
    [
      { k: [1], n: 1 },
      { k: [2], n: 2 },
    ],
  ],
])("%j cannot be plotted", (value) => expect(buildPlot(value)).toBeUndefined());

test("axis ticks span zero and every value, in round steps", () => {
  const getTicks = (...values: number[]) =>
    computeTicks({ labels: [], series: [{ name: "n", values }] });
  expect(getTicks(12, 95)).toEqual([0, 25, 50, 75, 100]);
  expect(getTicks(-3, 4)).toEqual([-4, -2, 0, 2, 4]);
  expect(getTicks(0, 0)).toEqual([0, 0.25]);
});
