import { expect, test } from "vitest";
import { conformValue, parseJson, parseJsonAs } from "..";

const conformTestValue = (type, value) =>
  conformValue(type, value, { subject: "It", outcome: "invalid" });
const createPropsType = (fields) => ({ type: "props", props: new Map(Object.entries(fields)) });

test.each([
  [{ type: "datetime" }, "2026-07-05T11:30:00+02:00", "2026-07-05T09:30:00.000Z"],
  [{ type: "date" }, "2024-02-29", "2024-02-29"],
  [{ type: "number" }, -0, 0],
  [
    createPropsType({
      a: { type: "integer", default: 3 },
      constructor: { type: "string", optional: true },
    }),
    {},
    { a: 3, constructor: null },
  ],
])("%j stores %j", (type, value, storedValue) => {
  expect(conformTestValue(type, value)).toEqual(storedValue);
});

test.each([
  [{ type: "date" }, "2026-02-30", "must be a date"],
  [{ type: "datetime" }, "2026-07-05 09:30", "must be a datetime"],
  [{ type: "datetime" }, "9999-12-31T23:59:59-05:00", "must be a datetime"],
  [{ type: "number" }, NaN, "must be a number, but is NaN"],
  [{ type: "integer" }, 2 ** 53, "too large"],
  [{ type: "integer", min: 1 }, 0, "at least 1"],
  [{ type: "string", pattern: "^[A-Z]+$" }, "a", "matches ^[A-Z]+$"],
  [
    createPropsType({ a: { type: "list", of: createPropsType({ b: { type: "string" } }) } }),
    { a: [{ b: "" }, {}] },
    "a[1].b is missing",
  ],
  [{ type: "json" }, JSON.parse("[".repeat(500) + "]".repeat(500)), "levels deep"],
])("RULE-8: %j rejects a value that does not match", (type, value, message) => {
  expect(() => conformTestValue(type, value)).toThrow(message);
});

test("9007199254740993 keeps its digits in a string, and is never rounded", () => {
  const value = parseJson(
    '{"a": 9007199254740993, "b": "1234567890123456789 \\" 12345678901234567890", "c": 0.12345678901234567}',
  );
  expect(value).toEqual({
    a: "9007199254740993",
    b: '1234567890123456789 " 12345678901234567890',
    c: Number("0.12345678901234567"),
  });
  expect(() => conformTestValue({ type: "number" }, value.a)).toThrow(
    "too large to hold exactly: 9007199254740993",
  );
});

test("a json value rejects an unsafe integer with its path, and accepts the same digits as a string", () => {
  const type = createPropsType({ id: { type: "string" }, extra: { type: "json" } });
  const parseWithExtra = (extraJson) =>
    parseJsonAs(type, `{"id": 9007199254740993, "extra": ${extraJson}}`, {
      subject: "It",
      outcome: "invalid",
    });
  expect(parseWithExtra('["9007199254740993", 9007199254740991]')).toEqual({
    id: "9007199254740993",
    extra: ["9007199254740993", 9007199254740991],
  });
  expect(() => parseWithExtra("9007199254740993")).toThrow(
    "It: extra is too large to hold exactly",
  );
  expect(() => parseWithExtra('{"__proto__": [1, -9007199254740993]}')).toThrow(
    "It: extra.__proto__[1] is too large to hold exactly: -9007199254740993.",
  );
});

test("__proto__ in a json value remains an own key", () => {
  const storedValue = conformTestValue({ type: "json" }, parseJson('{"__proto__": {"a": 1}}'));
  expect([JSON.stringify(storedValue), storedValue.a]).toEqual([
    '{"__proto__":{"a":1}}',
    undefined,
  ]);
});

test("long integers are found after a string of millions of escapes", () => {
  const text = `[${JSON.stringify("x\n".repeat(5e6))}, -9007199254740993, 1e-1234567890123456]`;
  expect(parseJson(text).slice(1)).toEqual(["-9007199254740993", 0]);
});
