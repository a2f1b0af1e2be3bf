import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import {
  ANY_TYPE,
  compileExpression,
  compileTemplate,
  DEFAULT_LIMITS,
  Halt,
  STRING_TYPE,
  toJson,
  type Type,
  type ExpressionValue,
} from "..";
import { AuthorizedReader } from "../objects/authorized-reader";
import { createTestWorkspace } from "../testing/test-workspace";
import { EXPRESSION_CASES, mutatedExpressionArbitrary } from "./testing/expression-cases";
import { createShopFixture } from "./testing/shop-fixture";

const { runQuery, definitions } = createShopFixture();
const scope = { kinds: definitions.kinds, names: new Map<string, Type>() };

function captureHalt(callback: () => unknown) {
  try {
    callback();
  } catch (error) {
    if (error instanceof Halt) return { outcome: error.outcome, ...error.problems[0] };
    throw error;
  }
  throw new Error("Expected a Halt, but none was thrown.");
}

/** Evaluates an expression that reads no object. */
function evaluateExpression(
  text: string,
  typedBindings: Record<string, [Type, ExpressionValue]> = {},
  limits = {},
) {
  const entries = Object.entries(typedBindings);
  const names = new Map(entries.map(([name, [type]]) => [name, type]));
  const bindings = Object.fromEntries(entries.map(([name, [, value]]) => [name, value]));
  const context = { objects: undefined as never, limits: { ...DEFAULT_LIMITS, ...limits } };
  return toJson(
    compileExpression({ text }, { ...scope, names }).evaluate(bindings, context),
    context.objects,
    context.limits,
  );
}

const INTEGER_LIST: Type = { type: "list", of: { type: "integer" } };
const createRangeBinding = (length: number): [Type, ExpressionValue] => [
  INTEGER_LIST,
  Array.from({ length }, (_, index) => index),
];

describe("values", () => {
  test.each([
    ...EXPRESSION_CASES,
    ["['😀b'.indexOf('b'), 'abab'.lastIndexOf('a'), 'a'.indexOf('x')]", [1, 2, -1]],
    ["[type(1), type(null), type(Order[0]), bool('TRUE')]", ["number", "null", "Order", true]],
    ["[type(1) == int, type('a') == string, list == type({})]", [true, true, false]],
    ["dyn(Order[0]).customer.name", "Ada"],
    ["[1, '1', 1.0, null, '\\x00[1]', [1]].distinct()", [1, "1", null, "\0[1]", [1]]],
  ])("%s", (text, value) => expect(runQuery(text)).toEqual(value));

  test("||, && and exists ignore an expression error if another operand determines the result", () => {
    expect(
      runQuery("[1 / 0 > 0 || true, 1 / 0 > 0 && false, [0, 1].exists(x, 1 / x > 0)]"),
    ).toEqual([true, false, true]);
    expect(captureHalt(() => runQuery("1 / 0 > 0 || false"))).toMatchObject({
      message: "Division by zero.",
    });
  });

  test.each([
    "size(Customer) > 0 || true",
    "size(Customer) > 0 && false",
    "[1, 2].exists(x, x == 2 || size(Customer) > 0)",
  ])("RULE-4: a denial is never suppressed: %s", (text) =>
    expect(captureHalt(() => runQuery(text, { principal: "rita" })).outcome).toBe("denied"),
  );

  test("sums of decimals equal integer arithmetic", () => {
    const centsArbitrary = fc.array(fc.integer({ min: -9e12, max: 9e12 }), { maxLength: 50 });
    const type: Type = { type: "list", of: { type: "decimal", scale: 2 } };
    fc.assert(
      fc.property(centsArbitrary, (amountsInCents) => {
        const totalCents = amountsInCents.reduce(
          (partialSum, amount) => partialSum + BigInt(amount),
          0n,
        );
        expect(
          evaluateExpression("xs.sum()", {
            xs: [type, amountsInCents.map((amount) => amount / 100)],
          }),
        ).toBe(Number(`${totalCents}e-2`));
      }),
    );
  });

  test.each([
    "Order.filter(o, o.units > 1).map(o, o.amount)",
    "Order.map(o, o.customerId == 'a', o.amount * o.units)",
    "Order.filter(o, o.units > 9).map(p, p.units)",
    "{'1': 0, '22': 0}.map(k, size(k) / 3)",
  ])("single-pass sum and avg equal those of the materialized list: %s", (listExpression) => {
    expect(runQuery(`[${listExpression}.sum(), ${listExpression}.avg()]`)).toEqual(
      runQuery(`cel.bind(xs, ${listExpression}, [xs.sum(), xs.avg()])`),
    );
  });

  test("an index lookup returns the same objects as a scan, for any prop value", () => {
    const scalarArbitrary = fc.constantFrom(
      null,
      true,
      false,
      0,
      1,
      "",
      "1",
      "true",
      "null",
      "[1]",
    );
    const property = fc.property(
      fc.array(fc.oneof(scalarArbitrary, fc.array(scalarArbitrary))),
      scalarArbitrary,
      (storedValues, searchValue) => {
        const rows = storedValues.map((value, id) => ({ id: `${id}`, value }));
        const { runQuery: runBoxQuery } = createTestWorkspace(
          "kinds: { Box: { props: { value: 'json?' } } }",
          { Box: rows },
        );
        expect(runBoxQuery(`Box.filter(b, b.value == ${JSON.stringify(searchValue)})`)).toEqual(
          rows.filter(({ value }) => value === searchValue),
        );
      },
    );
    fc.assert(property, { numRuns: 60 });
  });

  test("an equality in a filter uses the index instead of a scan", () => {
    const listAllSpy = vi.spyOn(AuthorizedReader.prototype, "listAll");
    expect(runQuery("Order.filter(o, o.units > 1 && 'a' == o.customerId).map(o, o.id)")).toEqual([
      "2",
    ]);
    expect(listAllSpy).not.toHaveBeenCalled();
    listAllSpy.mockRestore();
  });
});

describe("problems", () => {
  test.each([
    ["Ordr", "unknown-name", "Ordr", "Did you mean Order?"],
    ["Order.map(o, units)", "unknown-name", "units", "Did you mean o.units?"],
    ["Order.map(o, o.amuont)", "unknown-member", "amuont", "Did you mean amount?"],
    ["has(Order[0].nope)", "unknown-member", "nope", "Use one of"],
    ["Order[0].constructor", "unknown-member", "constructor", "Use one of"],
    ["toString", "unknown-name", "toString", "Use one of"],
    ["Order.length", "unknown-member", "length", "size(Order)"],
    ["Order[0].customerId.name", "unknown-member", "name", "Customer.get("],
    ["Order.some(o, true)", "unknown-function", "some", "exists"],
    ["sum([1])", "unknown-function", "sum", "list.sum()"],
    ["Order.sum()", "type-mismatch", "Order", ".map(x"],
    ["Order[0].status == 'opne'", "type-mismatch", "'opne'", "Did you mean open?"],
    ["Order[0].id == 1", "type-mismatch", "Order[0].id == 1", "quotes"],
    ["'n' + 1", "type-mismatch", "'n' + 1", "string("],
    ["Order.filter(o, o.units)", "type-mismatch", "o.units", "Compare"],
    ["Order[0].units = 1", "expression-syntax", "=", "=="],
    ["true and false", "expression-syntax", "and", "&&"],
    ["{a: 1}", "unknown-name", "a", "quotes"],
    ["9007199254740993", "expression-syntax", "9007199254740993", "quotes"],
    ["'a'.matches('(?=a)')", "bad-pattern", "'(?=a)'", "RE2"],
    ["round()", "bad-arguments", "round()", "round(x, digits)"],
  ])("%s", (text, code, markedText, fix) => {
    const [problem] = compileExpression({ text }, scope).problems;
    expect(problem).toMatchObject({ code, fix: expect.stringContaining(fix) });
    expect(text.slice(problem.column - 1, problem.endColumn - 1)).toBe(markedText);
  });

  test("all problems are reported with their source locations", () => {
    const location = { file: "ringside.yaml", line: 7, column: 11 };
    const { problems } = compileExpression({ text: "one +\n two", location }, scope);
    expect(problems.map(({ file, line, column }) => [file, line, column])).toEqual([
      ["ringside.yaml", 7, 11],
      ["ringside.yaml", 8, 2],
    ]);
  });

  test.each([
    ["Order.filter(o, o.shipped > today)", "o.shipped is null, but a string is expected."],
    [
      "Customer.get('a').parent.name",
      "Customer.get('a').parent is null, but an object is expected.",
    ],
    ["[[].min(), Order[0]].map(o, o.units)", "o is null, but an object is expected."],
    [
      "date('0000-01-01T00:00:00+05:00')",
      `"0000-01-01T00:00:00+05:00" is not a datetime like 2026-07-05T09:30:00Z.`,
    ],
    ["[1][1]", "Index 1 is out of range: [1] has 1 item."],
    ["Customer[0].extra.constructor", `Customer[0].extra has no key "constructor".`],
    ["9007199254740991 + 2", "The result is outside the safe integer range."],
    ["int('9007199254740993')", "The result is outside the safe integer range."],
    ["addDays('2026-02-30', 1)", `"2026-02-30" is not a date like 2026-07-05.`],
    [
      "[null].map(x, x == 1 ? 1 : x).sum()",
      "[null].map(x, x == 1 ? 1 : x) contains null, but sum expects a number.",
    ],
    ["[1, null].sum()", "[1, null] contains null, but sum expects a number."],
  ])("%s fails", (text, message) => {
    expect(captureHalt(() => runQuery(text))).toMatchObject({
      outcome: "failed",
      message,
      line: 1,
    });
  });
});

describe("RULE-15: bounds", () => {
  test.each([
    "1".padEnd(20_001),
    `${"(".repeat(999)}1${")".repeat(999)}`,
    `${"!".repeat(19_000)}true`,
    `1${"+1".repeat(9000)}`,
  ])("an expression that is too long or too deep is rejected (%#)", (text) =>
    expect(compileExpression({ text }, scope).problems[0].code).toBe("expression-too-complex"),
  );

  const buildDoublingExpression = (initialExpression: string, doublingBody: string) =>
    `[${initialExpression}]${`.map(x, ${doublingBody})`.repeat(60)}`;
  test.each([
    ["steps", "xs.all(a, xs.all(b, xs.all(c, a + b + c >= 0))) || true", { steps: 100_000 }],
    ["heap", "xs.map(a, xs.map(b, a))", { heap: 1_000_000 }],
    ["steps", `'${"a".repeat(5000)}'.matches('${"a?".repeat(100)}b')`, { steps: 100_000 }],
    ["output", buildDoublingExpression("'ab'", "x + x"), {}],
    ["heap", buildDoublingExpression("[1]", "x + x"), { heap: 1_000_000 }],
    ["heap", buildDoublingExpression("1", "[x, x]"), { heap: 1_000_000 }],
    [
      "steps",
      `${buildDoublingExpression("1", "[x, x]")} == ${buildDoublingExpression("1", "[x, x]")}`,
      { steps: 100_000 },
    ],
  ])("%s (%#)", (field, text, limits) => {
    expect(
      captureHalt(() => evaluateExpression(text, { xs: createRangeBinding(1000) }, limits)),
    ).toMatchObject({
      outcome: "limit",
      field,
    });
  });

  test("the props of an object in a result count towards the query's heap limit", () => {
    const text = "Order.map(a, Order.map(b, Order))";
    expect(runQuery(`size(${text})`, { limits: { heap: 2000 } })).toBe(3);
    expect(captureHalt(() => runQuery(text, { limits: { heap: 2000 } })).field).toBe("heap");
  });

  test("temporary values of an iteration do not count towards the heap limit", () => {
    expect(
      evaluateExpression(
        "xs.map(a, xs.map(b, a).sum()).max()",
        { xs: createRangeBinding(1000) },
        { heap: 100_000 },
      ),
    ).toBe(999_000);
  });

  test("a loop-invariant term is computed once", () => {
    const text = "size(xs.filter(x, x > xs.avg() && x in xs.map(y, y * 2)))";
    expect(evaluateExpression(text, { xs: createRangeBinding(10_000) }, { steps: 200_000 })).toBe(
      2500,
    );
  });

  test("a term that is invariant in an inner loop is computed once per outer iteration", () => {
    const text = "[2, 4].map(n, size(xs.filter(x, x in xs.map(y, y * n))))";
    expect(
      evaluateExpression(text, { xs: createRangeBinding(10_000) }, { steps: 200_000 }),
    ).toEqual([5000, 2500]);
  });

  test("a loop-invariant filter before a sum is computed once", () => {
    const text = "xs.map(a, xs.filter(x, x < 3).map(x, x * a).sum()).max()";
    expect(evaluateExpression(text, { xs: createRangeBinding(1000) }, { steps: 20_000 })).toBe(
      2997,
    );
  });

  test("a stack overflow is a limit, which || does not suppress", () => {
    const expressionText = `self.next == null || ${"[1].all(x, ".repeat(60)}self.next.ends${")".repeat(60)} || true`;
    const manifest = `kinds:\n  Link:\n    props: { nextId: { ref: Link, optional: true, as: next } }\n    derived: { ends: { type: boolean, expr: "${expressionText}" } }`;
    const links = Array.from({ length: 190 }, (_, id) => ({
      id: `${id}`,
      nextId: id < 189 ? `${id + 1}` : null,
    }));
    expect(
      captureHalt(() => createTestWorkspace(manifest, { Link: links }).runQuery("Link[0].ends"))
        .outcome,
    ).toBe("limit");
  });

  test.each(["contains(p)", "indexOf(p)", "lastIndexOf(p)", "split(p)", "replace(p, '')"])(
    "a quadratic string search reaches the steps limit before it starts: %s",
    (call) => {
      const halfPattern = "a".repeat(2000);
      const typedBindings = {
        t: [STRING_TYPE, halfPattern.repeat(10)],
        p: [STRING_TYPE, `${halfPattern}b${halfPattern}`],
      };
      expect(
        captureHalt(() => evaluateExpression(`t.${call}`, typedBindings, { steps: 100_000 })).field,
      ).toBe("steps");
    },
  );

  test.each([
    ["a".repeat(2001), "over 2000 characters"],
    ["[ab]{1000}".repeat(11), "compiled size is over 10000"],
  ])("a literal or computed pattern has a bounded size (%#)", (pattern, cause) => {
    for (const text of [`'a'.matches('${pattern}')`, "'a'.matches(p)"])
      expect(
        captureHalt(() => evaluateExpression(text, { p: [STRING_TYPE, pattern] })).message,
      ).toContain(cause);
  });

  test.each(["x", "x == y", "[x].distinct().size()"])(
    "a value's nesting is bounded: %s",
    (text) => {
      const createDeepBinding = () => [ANY_TYPE, JSON.parse("[".repeat(102) + "]".repeat(102))];
      expect(
        captureHalt(() =>
          evaluateExpression(text, { x: createDeepBinding(), y: createDeepBinding() }),
        ).code,
      ).toBe("too-deep");
    },
  );

  test("a pattern does not backtrack", () => {
    expect(evaluateExpression(`'${"x".repeat(5000)}'.matches('(x+)+y')`)).toBe(false);
  });

  test("any text evaluates to a value or reports a problem with a location", () => {
    const property = fc.property(
      fc.oneof(
        mutatedExpressionArbitrary,
        mutatedExpressionArbitrary,
        fc.string({ unit: "binary" }),
      ),
      (text) => {
        try {
          const value = runQuery(text);
          expect(JSON.parse(JSON.stringify(value))).toEqual(value);
        } catch (error) {
          if (!(error instanceof Halt)) throw error;
          if (error.problems[0].code.startsWith("expression"))
            expect(error.problems[0].column).toBeGreaterThan(0);
        }
      },
    );
    fc.assert(property, { numRuns: 5000 });
  });
});

describe("templates", () => {
  const context = { objects: undefined as never, limits: DEFAULT_LIMITS };

  test("= starts an expression at any depth, and == is the text =", () => {
    const value = { a: ["=1 + 1", "==x", "plain"], b: { c: "=[true]", d: null } };
    expect(compileTemplate({ value }, scope).evaluate({}, context)).toEqual({
      a: [2, "=x", "plain"],
      b: { c: [true], d: null },
    });
  });

  test("each field is checked against the expected type", () => {
    const expectedType: Type = { type: "props", props: definitions.kinds.get("Order")!.props };
    const value = {
      customerId: "=Customer[0]",
      status: "opn",
      amount: "12",
      unit: 1,
      placed: "=nope",
    };
    const { problems } = compileTemplate({ value }, scope, expectedType);
    expect(problems.map(({ field, code, fix }) => [field, code, fix?.slice(0, 12)])).toEqual([
      ["customerId", "type-mismatch", "Add .id to u"],
      ["status", "value-does-not-fit", "Did you mean"],
      ["amount", "type-mismatch", "To make it a"],
      ["unit", "unknown-field", "Did you mean"],
      ["placed", "unknown-name", "Use one of: "],
      ["units", "missing-field", "Set `units` "],
    ]);
  });
});
