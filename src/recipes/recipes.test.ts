import { describe, expect, test } from "vitest";
import { checkRecipe } from ".";
import { SAMPLE_RECIPES } from "./testing/samples";
import { loadShopWorkspace, createRecipeFixture } from "./testing/shop-fixture";

function checkRecipeText(text: string) {
  const { recipes, definitions } = loadShopWorkspace({ main: text });
  return checkRecipe(recipes.get("main")!, definitions);
}

describe("running", () => {
  const { preview: previewAction, evaluateAction } = createRecipeFixture(SAMPLE_RECIPES);
  const input = { customerId: "a" };

  test("RULE-6: a list's members are fixed once, and its objects show the edits staged since", async () => {
    const { value } = await previewAction("sees-its-edits", { input });
    expect(value).toMatchObject({
      units: [5, 4],
      spent: 0.5,
      first: { id: "1", units: 5, status: "open" },
    });
  });

  test("onError handles a failed Call, and the loop continues", async () => {
    const { outcome, calls, edits } = await previewAction("pays-what-it-can");
    expect(outcome).toBe("ok");
    expect(calls.map(({ error }) => error?.status)).toEqual([402, undefined, undefined]);
    expect(edits.map(({ after }) => after)).toMatchObject([
      { extra: { status: 402, why: "Too much", op: "bank.pay" } },
      { tags: ["gold", "R0.2", "R0.1"] },
    ]);
  });

  test("without onError, a failed Call fails the Act at its step", async () => {
    const record = await createRecipeFixture({
      main: "steps:\n  - do: bank.pay\n    with: { amount: 11 }",
    }).preview("main");
    expect(record).toMatchObject({
      outcome: "failed",
      errors: [{ code: "call-failed", step: "steps.0", line: 2 }],
    });
  });

  test("a failed require after an edit records its message and no edits", async () => {
    expect(await previewAction("refuses")).toMatchObject({
      outcome: "refused",
      edits: [],
      errors: [
        {
          message: "Only 2 would be left",
          field: "orderId",
          file: "recipes/refuses.yaml",
          step: "steps.1",
        },
      ],
    });
  });

  test("an expression error has its column and its step", async () => {
    const { errors } = await previewAction("fails-on-null");
    expect(errors).toMatchObject([
      { code: "expression-failed", step: "steps.0", line: 4, column: 27 },
    ]);
  });

  test("do runs another Action in the same Act, and inherits its capabilities", async () => {
    const shop = createRecipeFixture({
      ...SAMPLE_RECIPES,
      main: "steps: [{ do: makes-and-deletes, as: units }]\nreturn: =units + 1",
    });
    expect(shop.definitions.actions.get("main")!.caps).toContain("Order.delete");
    expect(await shop.preview("main")).toMatchObject({ value: 7, edits: { length: 3 } });
  });

  test("the timeline has each step with its iteration, its fields and its value", async () => {
    const { timeline, record } = await evaluateAction("sees-its-edits", { input, trace: true });
    const stepEvents = timeline!.filter((event) => event.type === "step");
    expect(stepEvents.filter(({ label }) => label === "Ship the large ones")).toMatchObject([
      { turns: [0], value: false },
      { turns: [1], value: true },
    ]);
    expect(stepEvents[3]).toMatchObject({
      place: { step: "steps.2.steps.0" },
      fields: { "with.id": "1", "with.units": 3 },
    });
    expect(record).toEqual(await previewAction("sees-its-edits", { input }));
  });

  test.each([
    ["steps.1", []],
    ["steps.2.steps.0", [3]],
    ["steps.2.steps.1.then.0", [5, 4]],
  ])("until %s ends there", async (lastStepId, expectedUnits) => {
    const { outcome, value, edits } = await previewAction("sees-its-edits", {
      input,
      until: lastStepId,
    });
    expect([outcome, value, edits.map(({ after }) => after!.units)]).toEqual([
      "ok",
      null,
      expectedUnits,
    ]);
  });

  test("until a step in a branch that is not taken ends after the branch", async () => {
    const recipeText =
      "steps:\n  - { if: false, then: [{ let: a, be: 1 }] }\n  - { do: Order.delete, with: { id: '1' } }";
    expect(
      (await createRecipeFixture({ main: recipeText }).preview("main", { until: "steps.0.then.0" }))
        .edits,
    ).toEqual([]);
  });

  test("RULE-15: loop iterations count towards the steps limit", async () => {
    const nestedLoops = ["a", "b", "c", "d", "e"].reduce(
      (stepsYaml, name) => `[{ for: ${name}, in: Order, steps: ${stepsYaml} }]`,
      "[]",
    );
    const record = await createRecipeFixture({ main: `steps: ${nestedLoops}` }).preview("main", {
      limits: { steps: 200 },
    });
    expect(record).toMatchObject({ outcome: "limit", errors: [{ field: "steps" }] });
  });

  test("RULE-15: the lists that a recipe binds count towards the heap together", async () => {
    const letSteps = Array.from(
      { length: 50 },
      (_, index) => `  - { let: copy${index}, be: input.xs }\n`,
    ).join("");
    const shop = createRecipeFixture({
      main: `input: { xs: { list: number } }\nsteps:\n${letSteps}`,
    });
    const record = await shop.preview("main", {
      input: { xs: Array(1000).fill(0) },
      limits: { heap: 100_000 },
    });
    expect(record).toMatchObject({ outcome: "limit", errors: [{ field: "heap" }] });
  });

  test.each(["constructor", "toString", "hasOwnProperty"])(
    "%s works as a step's name, an input and a key",
    async (name) => {
      const shop = createRecipeFixture({
        inner: `input: { ${name}: integer }\nreturn: =input.${name} + 1`,
        main: `input: { ${name}: { type: integer, default: 1 } }
steps:
  - { do: inner, with: { ${name}: =input.${name} }, as: ${name} }
  - { do: Customer.update, with: { id: a, extra: { ${name}: =${name}, __proto__: =${name} } } }
return: { ${name}: =${name} }`,
      });
      const { value, edits } = await shop.preview("main");
      expect(JSON.stringify([value, edits[0].after!.extra])).toBe(
        `[{"${name}":2},{"${name}":2,"__proto__":2}]`,
      );
    },
  );

  test.each([
    ["steps: [{ let: __proto__, be: 1 }]", "bad-name"],
    ["input: { __proto__: string }", "bad-name"],
    ["steps: [{ let: a, be: 1, __proto__: { label: x } }]", "unknown-key"],
    ["__proto__: { steps: [] }", "unknown-key"],
    ["steps: [{ __proto__: { let: a, be: 1 } }]", "unknown-step"],
    ["steps: [{ do: Order.delete, with: { id: '1', __proto__: {} } }]", "unknown-field"],
    ["steps: [{ do: Order.update, with: { id: '1', constructor: 1 } }]", "unknown-field"],
    ["steps: [{ do: constructor }]", "unknown-action"],
    ["steps: [{ run: toString }]", "unknown-function"],
    ["return: =toString", "unknown-name"],
    ["return: =input.constructor", "unknown-member"],
  ])("%s is rejected, and reaches no prototype", (recipeText, code) => {
    expect(loadShopWorkspace({ main: recipeText }).problems).toMatchObject([{ code, line: 1 }]);
  });
});

describe("checking", () => {
  test("capabilities are inferred from steps and from expressions, links included", () => {
    expect(checkRecipeText(SAMPLE_RECIPES["pays-what-it-can"]).caps).toEqual([
      "Customer.read",
      "Customer.update",
      "Order.read",
      "bank.pay",
    ]);
  });

  test("every step is checked, even if others are incomplete", () => {
    const { problems } = checkRecipeText(`
steps:
  - let: total
  - do: Order.update
  - do: Order.updat
  - for: order
    in: Order
    steps:
      - { let: inner, be: order.unit }
      - { do: Order.update, with: { id: =order, units: many, placed: 2026-02-30, colour: red }, as: done }
      - { let: total, be: 1 }
  - { if: inner > total, than: [] }
  - { run: main }
  - { lett: x }
  - { let: for, be: 1 }
  - { do: Order.delete, with: { id: =error.op }, onError: [] }
return: =order`);
    expect(problems.map(({ step, field, code, line }) => `${line} ${step} ${field} ${code}`).sort())
      .toMatchInlineSnapshot(`
      [
        "10 steps.3.steps.1 as bad-step",
        "10 steps.3.steps.1 with.colour unknown-field",
        "10 steps.3.steps.1 with.id type-mismatch",
        "10 steps.3.steps.1 with.placed value-does-not-fit",
        "10 steps.3.steps.1 with.units type-mismatch",
        "11 steps.3.steps.2 let name-taken",
        "12 steps.4 if unknown-name",
        "12 steps.4 than unknown-key",
        "13 steps.5 run unknown-function",
        "14 steps.6 undefined unknown-step",
        "15 steps.7 let bad-name",
        "16 steps.8 onError bad-step",
        "16 steps.8 with.id unknown-name",
        "17 undefined return unknown-name",
        "3 steps.0 be missing-key",
        "4 steps.1 with.id missing-field",
        "5 steps.2 do unknown-action",
        "9 steps.3.steps.0 be unknown-member",
      ]
    `);
  });

  test.each([
    "steps:\n  - let: a\n    be: >-\n      Order.map(o,\n        o.units) +\n      [nope]",
    "steps:\n  - let: a\n    be: |\n      [1,\n       nope]",
    "return:\n  a: ='x' +\n    'y' + nope",
    "return: '=''it'' + nope'",
    String.raw`return: "=\"é\" + \"n\" + nope"`,
  ])("a problem's range covers its source text despite YAML folding or escapes (%#)", (text) => {
    const [{ line, column, endColumn }] = checkRecipeText(text).problems;
    expect(text.split("\n")[line - 1].slice(column - 1, endColumn - 1)).toBe("nope");
  });

  test("a name is in scope after its step, in its own block", () => {
    const { scopes } = checkRecipeText(SAMPLE_RECIPES["pays-what-it-can"]);
    const getBoundNames = (path: string) => [...scopes.get(path)!.names.keys()].slice(4);
    expect(
      ["steps.0", "steps.0.steps.0.onError.0", "steps.0.steps.1", "return"].map(getBoundNames),
    ).toEqual([[], ["order", "error"], ["order", "paid"], []]);
  });

  test("a cycle between Actions is reported with its path", () => {
    const { problems } = loadShopWorkspace({
      a: "steps: [{ do: b }]",
      b: "steps: [{ if: true, then: [{ do: a }] }]",
    });
    expect(problems.map(({ message }) => message).join()).toContain("a → b → a");
  });
});

test("an expression that YAML parses as a collection is used as text, or reported with a fix", async () => {
  const buildLetRecipe = (expression: string) => ({
    main: `steps:\n  - let: a\n    be: ${expression}\nreturn: =a`,
  });
  expect((await createRecipeFixture(buildLetRecipe("[1, 2.5]")).preview("main")).value).toEqual([
    1, 2.5,
  ]);
  const getFix = (expression: string) =>
    loadShopWorkspace(buildLetRecipe(expression)).problems[0].fix;
  expect(getFix("[a, 'b']")).toContain("double quotes");
  expect(getFix("{ 'a': 1 }")).toContain("double quotes");
  expect(getFix("=1 + 1")).toContain("Remove the =");
});
