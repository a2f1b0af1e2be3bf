import { expect, test } from "vitest";
import type { Type } from "../../../kernel-sim";
import { findJsonError, formatInputText, parseInputText } from "./value-text";

test.each([
  ["007", "string", "007"],
  ["1.50", "number", 1.5],
  ["", "integer", undefined],
  ["3,5", "number", "3,5"],
  ["0x10", "integer", "0x10"],
  ["1e999", "number", "1e999"],
  ["9007199254740993", "integer", "9007199254740993"],
  ['{"id":7}', "json", { id: 7 }],
  ["2026-07-05T09:30", "datetime", "2026-07-05T09:30:00.000Z"],
])("%j entered as a %s parses to %j", (text, type, expected) => {
  expect(parseInputText(text, { type } as Type)).toEqual(expected);
});

test("a datetime is displayed in UTC, regardless of its offset", () => {
  expect(formatInputText("2026-07-05T09:30:00.000Z", { type: "datetime" })).toBe(
    "2026-07-05T09:30:00",
  );
  expect(formatInputText("2026-07-05T09:30:00+02:00", { type: "datetime" })).toBe(
    "2026-07-05T07:30:00",
  );
});

test("malformed JSON is an error rather than a string", () => {
  const inputTexts = ["{a: 1}", " [1,", '"open', '{"a": 1}', '"{a"', "some words", ""];
  expect(inputTexts.filter(findJsonError)).toEqual(["{a: 1}", " [1,", '"open']);
});

test("an unsafe integer in JSON is rejected", () => {
  expect(findJsonError('{"id":9007199254740993}')).toContain("9007199254740993 is too large");
  expect(findJsonError('{"id":"9007199254740993"}')).toBeUndefined();
});
