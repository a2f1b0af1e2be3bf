import fc from "fast-check";
import { Document, isCollection, isScalar, visit } from "yaml";

const EDGE_CASE_STRINGS = [
  "",
  " ",
  "a: b",
  "x # y",
  "=[1, 2]",
  "- a",
  "null",
  "007",
  "a\nb",
  "it's",
  '"',
  "é😀",
  "a:",
  "{",
  "*a",
  "a\tb",
  "---",
  "?",
  "-",
];

export const textArbitrary = fc.oneof(
  fc.constantFrom(...EDGE_CASE_STRINGS),
  fc.string({ maxLength: 8 }),
);

/** YAML formatting options. */
export const styleArbitrary = fc.record({
  randomValues: fc.array(fc.nat(11), { minLength: 7, maxLength: 23 }),
  indent: fc.constantFrom(2, 4),
  indentSeq: fc.boolean(),
  lineWidth: fc.constantFrom(0, 40),
  usesCrlf: fc.boolean(),
  omitsFinalNewline: fc.boolean(),
});

/** Formats `value` in a mix of block and flow styles, with numbered comments and blank lines. */
export function formatYaml(value, { randomValues, usesCrlf, omitsFinalNewline, ...options }) {
  const document = new Document(value, { aliasDuplicateObjects: false });
  let drawCount = 0;
  const drawRandom = () => randomValues[drawCount++ % randomValues.length];
  visit(document, {
    Node(key, node) {
      if (isCollection(node) && drawRandom() < 3) node.flow = true;
      if (isScalar(node) && key !== "key" && drawRandom() < 2) node.comment = ` note${drawCount}.`;
      if (typeof key === "number" && drawRandom() < 3) node.commentBefore = ` note${drawCount}.`;
      if (typeof key === "number" && key > 0 && drawRandom() < 1) node.spaceBefore = true;
    },
  });
  const text = document.toString(options);
  const finalText = omitsFinalNewline ? text.replace(/\n$/, "") : text;
  return usesCrlf ? finalText.replaceAll("\n", "\r\n") : finalText;
}

export const findNumberedComments = (text) => (text.match(/# note\d+\./g) ?? []).sort();
