import { expect, test } from "vitest";
import { NAME_PATTERNS } from "../../kernel-sim/grammar";
import { normalizeName } from "./normalize-name";

test.each([
  ["kebab", " Raise prices ", "raise-prices"],
  ["kebab", "shipOrder", "ship-order"],
  ["kind", "order line", "OrderLine"],
  ["kind", "café", "Cafe"],
  ["kind", "SKU", "SKU"],
  ["prop", "Unit price", "unitPrice"],
  ["prop", "unit_price", "unit_price"],
  ["driver", "Post office", "postOffice"],
  ["person", "Night shift", "night-shift"],
  ["kebab", "2 for 1", "2 for 1"],
  ["kind", "Заказ", "Заказ"],
])("with pattern %s, %j normalizes to %j", (patternName, input, expected) => {
  expect(normalizeName(input, NAME_PATTERNS[patternName])).toBe(expected);
});
