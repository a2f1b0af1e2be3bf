import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import {
  insertYamlItem,
  removeYamlValue,
  renameYamlKey,
  setYamlValues,
  setYamlValue,
  toYaml,
  getYamlValue,
} from "..";
import {
  styleArbitrary,
  textArbitrary,
  findNumberedComments,
  formatYaml,
} from "../testing/yaml-arbitraries";

const MANIFEST_TEXT = `# The shop
name: Shop # shown in the header

kinds:
  # People who buy
  Customer:
    props:
      name: string # legal name
      tier: { enum: [gold, plain] }

  Order:
    props: {}

functions:
  ship:
    caps: [Order.read] # keep short
`;

describe("an edit changes only its own lines", () => {
  const replaceInManifest = (searchText, replacementText) =>
    MANIFEST_TEXT.replace(searchText, replacementText);
  test.each([
    [setYamlValue(MANIFEST_TEXT, ["name"], "A: b"), replaceInManifest("Shop #", '"A: b" #')],
    [
      setYamlValue(MANIFEST_TEXT, ["kinds", "Customer", "props", "tier", "optional"], true),
      replaceInManifest("plain] }", "plain], optional: true }"),
    ],
    [
      setYamlValue(MANIFEST_TEXT, ["kinds", "Order", "props", "due"], "date?"),
      replaceInManifest(" {}", "\n      due: date?"),
    ],
    [
      setYamlValue(MANIFEST_TEXT, ["kinds", "Line"], { props: {} }),
      replaceInManifest("{}\n", "{}\n\n  Line:\n    props: {}\n"),
    ],
    [
      setYamlValue(MANIFEST_TEXT, ["functions", "ship", "caps"], ["Order.read", "*.read"]),
      replaceInManifest("read]", 'read, "*.read"]'),
    ],
    [
      setYamlValue(MANIFEST_TEXT, ["format"], 1, ["format", "name"]),
      replaceInManifest("name: Shop", "format: 1\n\nname: Shop"),
    ],
    [
      insertYamlItem(MANIFEST_TEXT, ["functions", "ship", "caps"], 0, "a.b"),
      replaceInManifest("[Order", "[a.b, Order"),
    ],
    [
      removeYamlValue(MANIFEST_TEXT, ["functions", "ship", "caps", 0]),
      replaceInManifest("[Order.read]", "[]"),
    ],
    [
      removeYamlValue(MANIFEST_TEXT, ["kinds", "Order"]),
      replaceInManifest("  Order:\n    props: {}\n\n", ""),
    ],
    [
      setYamlValue(MANIFEST_TEXT, ["kinds", "Customer", "props"], {
        title: "string",
        tier: { enum: ["gold", "plain"] },
      }),
      replaceInManifest("name: string", "title: string"),
    ],
    [removeYamlValue(MANIFEST_TEXT, ["kinds", "Nothing"]), MANIFEST_TEXT],
    [
      renameYamlKey(MANIFEST_TEXT, ["kinds", "Customer"], "Buyer"),
      replaceInManifest("Customer", "Buyer"),
    ],
    [
      setYamlValues(MANIFEST_TEXT, [
        [["name"], "X"],
        [["kinds", "Customer", "props", "name"], "json"],
      ]),
      replaceInManifest("Shop #", "X #").replace("string", "json"),
    ],
  ])("case %#", (actual, expected) => expect(actual).toBe(expected));
});

test("a key can be added to an empty or comment-only file", () => {
  expect(setYamlValue("", ["a", "b"], 1)).toBe("a: { b: 1 }\n");
  expect(setYamlValue("# soon\n", ["a"], 1)).toBe("# soon\na: 1\n");
  expect(setYamlValue("\uFEFFa:\r\n", ["a", "b"], 1)).toBe("\uFEFFa:\r\n  b: 1\r\n");
});

test("a block scalar keeps its style", () => {
  expect(setYamlValue("a: |- # why\n  x\n  y\nb: 1\n", ["a"], "p\n  q")).toBe(
    "a: |- # why\n  p\n    q\nb: 1\n",
  );
});

test("an edit below an alias does not change the anchor's value", () => {
  const text = "a: &shared { x: 1 }\nb: *shared\n";
  expect(setYamlValue(text, ["b", "x"], 2)).toBe("a: &shared { x: 1 }\nb: { x: 2 }\n");
  expect(() => removeYamlValue(text, ["a"])).toThrow(/would produce invalid YAML/);
});

test("invalid YAML, an existing key name and a path through a scalar are rejected", () => {
  expect(() => setYamlValue("a: [", ["a"], 1)).toThrow(/Flow sequence/);
  expect(() => getYamlValue("a: { b: 1, b: 2 }", [])).toThrow(/Duplicate key `b`/);
  expect(() => getYamlValue("[".repeat(50_000), [])).toThrow(/too deep/);
  expect(() => getYamlValue("a: &a [*a]", ["a"])).toThrow(/refers to its own ancestor/);
  expect(() => renameYamlKey(MANIFEST_TEXT, ["kinds", "Order"], "Customer")).toThrow(
    /already exists/,
  );
  expect(() => setYamlValue(MANIFEST_TEXT, ["name", "first"], 1)).toThrow(/name is not a map/);
});

test("__proto__ is a key like any other", () => {
  const text = setYamlValue("a: 1\n", ["__proto__", "constructor"], 2);
  expect(getYamlValue(text, ["__proto__", "constructor"])).toBe(2);
  expect(getYamlValue("a: 1\n", ["constructor"])).toBeUndefined();
});

const keyArbitrary = fc.constantFrom("a", "b", "c", "d e", "1", "x,y");
const { value: valueArbitrary, map: mapArbitrary } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(textArbitrary, fc.nat(9), fc.constant(null)),
    tie("list"),
    tie("map"),
  ),
  list: fc.array(tie("value"), { maxLength: 3 }),
  map: fc.dictionary(keyArbitrary, tie("value"), { maxKeys: 3, noNullPrototype: true }),
}));

/** Skips the few mixes of comments and flow style that the library emits but cannot parse. */
function formatParsableYaml(value, style) {
  const text = formatYaml(value, style);
  try {
    expect(parse(text, { logLevel: "error" })).toEqual(value);
  } catch {
    fc.pre(false);
  }
  return text;
}

test("any value round-trips through toYaml", () => {
  fc.assert(
    fc.property(valueArbitrary, (value) => {
      expect(parse(toYaml(value))).toEqual(value);
    }),
  );
});

test("a file in any style can be edited into any other value", () => {
  fc.assert(
    fc.property(mapArbitrary, mapArbitrary, styleArbitrary, (oldValue, newValue, style) => {
      expect(parse(setYamlValue(formatParsableYaml(oldValue, style), [], newValue))).toEqual(
        newValue,
      );
    }),
    { numRuns: 500 },
  );
});

test("adding entries preserves every comment", () => {
  fc.assert(
    fc.property(
      fc.array(valueArbitrary, { maxLength: 3 }),
      valueArbitrary,
      fc.nat(3),
      styleArbitrary,
      (items, item, index, style) => {
        const text = formatParsableYaml({ list: items, last: 1 }, style);
        const editedText = setYamlValue(
          insertYamlItem(text, ["list"], index, item),
          ["more"],
          item,
        );
        expect(parse(editedText)).toEqual({
          list: items.toSpliced(index, 0, item),
          last: 1,
          more: item,
        });
        expect(findNumberedComments(editedText)).toEqual(findNumberedComments(text));
      },
    ),
    { numRuns: 500 },
  );
});
