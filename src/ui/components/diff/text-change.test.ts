import { expect, test } from "vitest";
import { splitAtChange } from "./text-change";

test.each([
  ["Pay 1200 by May", "Pay 1300 by May", ["Pay ", "1200", " by May"]],
  ['{"a":1,"b":2}', '{"a":1,"b":3}', ['{"a":1,"b":', "2", "}"]],
  ["a a", "a a a", ["a ", "a", ""]],
  ["so 😀 then", "so 😁 then", ["so ", "😀", " then"]],
  ["", "new", ["", "", ""]],
])("splits %j where it differs from %j", (text, otherText, expectedParts) => {
  expect(splitAtChange(text, otherText)).toEqual(expectedParts);
});
