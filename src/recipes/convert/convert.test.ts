import fc from "fast-check";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import {
  EXPRESSION_CASES,
  mutatedExpressionArbitrary,
} from "../../kernel-sim/expression/testing/expression-cases";
import {
  SHOP_MANIFEST,
  SHOP_ROWS,
  createShopFixture,
} from "../../kernel-sim/expression/testing/shop-fixture";
import { openTestWorkspace } from "../../worker-sandbox/guest/testing/run";
import { loadWorkspace, type Files } from "../../workspace";
import { TYPESCRIPT_LANGUAGE } from "../../languages";
import { createCompiler } from "../../languages/typescript";
import { readLib } from "../../languages/typescript/read-lib";
import { captureResult, isJsonEqual, type Json } from "../../kernel-sim";
import { parseRecipe } from "..";
import { recipeArbitrary } from "../testing/recipe-arbitrary";
import { convertAllRecipes } from "../testing/convert-all-recipes";
import { SAMPLE_RECIPES } from "../testing/samples";
import { convertRecipe } from ".";

const compiler = createCompiler(ts, readLib);

const ACTIONS_YAML = `  times: { function: times }
  checked-times: { function: times, validate: [{ require: input.x > 0 }] }
`;

function buildShopFiles(recipes: Record<string, string>): Files {
  const kinds = SHOP_MANIFEST.replace(/^ {2}(Customer|Order):$/gm, "$&\n    from: data/$1.json");
  const actions = Object.keys(recipes).map((name) => `  ${name}: { recipe: ${name} }\n`);
  const timesDeclaration =
    "functions:\n  times: { input: { x: number, by: { type: number, default: 2 } }, output: { props: { is: { type: decimal, scale: 1 }, note: 'string?' } }, pure: true }";
  return new Map([
    [
      "ringside.yaml",
      `format: 1\nname: Shop\n${kinds}\n${timesDeclaration}\nactions:\n${ACTIONS_YAML}${actions.join("")}`,
    ],
    [
      "functions/times.ts",
      "export default ({ x, by }: { x: number; by: number }) => ({ is: x * by + 0.1 });",
    ],
    ...Object.entries(SHOP_ROWS).map(
      ([kind, rows]) => [`data/${kind}.json`, JSON.stringify(rows)] as const,
    ),
    ...Object.entries(recipes).map(([name, text]) => [`recipes/${name}.yaml`, text] as const),
  ]);
}

describe("a converted recipe type-checks and gives the same record", () => {
  const recipes = {
    ...SAMPLE_RECIPES,
    "tests-a-constant":
      "steps: [{ let: most, be: 5 }]\nreturn: =[most == 0, 7 != 2, dyn({'a':1}).map(k, k)]",
    "keeps-an-error":
      "steps: [{ do: bank.pay, with: { amount: 11 }, onError: [{ do: Customer.update, with: { id: a, extra: =error } }] }]",
    "runs-a-function": "steps: [{ run: times, with: { x: 0.1 }, as: times }]\nreturn: =times",
    "returns-odd-keys": `return: { a: { __proto__: 1 }, b: { "": 2 }, toString: 3 }`,
    "does-an-action": "steps: [{ do: times, with: { x: 2 }, as: times }]\nreturn: =times.is",
    "tests-twice": `steps:
      - { let: order, be: "Order[0]" }
      - { let: parent, be: order.customer.parent }
      - require: order.status == 'open'
      - if: order.status == 'shipped' || parent == null && order.shipped == null && false
        then: [{ let: never, be: "parent.name + order.shipped.trim()" }]\n`,
    ...Object.fromEntries(
      EXPRESSION_CASES.map(([text], index) => [
        `answer-${index}`,
        `return: ${JSON.stringify(`=${text}`)}`,
      ]),
    ),
  };
  const files = buildShopFiles(recipes);
  const convertedFiles = convertAllRecipes(files);
  const [originalWorkspace, convertedWorkspace] = [
    openTestWorkspace(files),
    openTestWorkspace(convertedFiles),
  ];
  const names = Object.keys(recipes).map((name) => `${name}-converted`);
  const typeCheckResults = compiler.checkFunctions(
    TYPESCRIPT_LANGUAGE.buildProject(convertedWorkspace.sources.definitions, convertedFiles),
    names,
  );

  test.each(Object.keys(recipes))("%s", async (action) => {
    const source = convertedFiles.get(`functions/${action}-converted.ts`);
    expect(typeCheckResults.get(`${action}-converted`)!.problems, source).toEqual([]);
    const request = { action, input: action === "sees-its-edits" ? { customerId: "a" } : {} };
    const [{ record: expectedRecord }, { record }] = [
      await originalWorkspace.evaluateAct(request),
      await convertedWorkspace.evaluateAct(request),
    ];
    const { outcome, value, edits, calls } = expectedRecord;
    expect(outcome).toBe({ refuses: "refused", "fails-on-null": "failed" }[action] ?? "ok");
    expect(record, source).toMatchObject({ outcome, value, edits, calls });
  });

  test("the generated code matches the snapshot", () => {
    expect(convertedFiles.get("functions/pays-what-it-can-converted.ts")!.split("\nexport")[0])
      .toMatchInlineSnapshot(`
      "import { CallError, sys, type Fn } from "ringside:sdk";

      const paysWhatItCanConverted: Fn<"pays-what-it-can-converted"> = async (_input, caps) => {
        for (const order of sortBy(sys.Order.list(caps), (o) => -o.amount)) {
          let paid = null as Awaited<ReturnType<typeof sys.bank.pay>> | null;
          try {
            paid = await sys.bank.pay(caps, { amount: order.amount });
          } catch (error) {
            if (!(error instanceof CallError)) throw error;

            sys.Customer.update(caps, order.customerId, {
              extra: { status: error.status, why: error.message, op: error.op },
            });
          }

          if (!isNull(paid)) {
            sys.Customer.update(caps, order.customerId, {
              tags: [
                ...sys.Customer.get(caps, order.customerId).tags,
                paid!.receipt,
              ],
            });
          }
        }
      };
      "
    `);
  });
});

test("any expression that evaluates is rejected, or converted to code with the same value", async () => {
  const { runQuery, definitions } = createShopFixture();
  const recipes: Record<string, string> = {};
  const values: unknown[] = [];
  for (const text of new Set(fc.sample(mutatedExpressionArbitrary, 2000))) {
    const value = await captureResult(() => runQuery(text));
    const recipe = parseRecipe("sample", { return: `=${text}` }, () => ({}));
    if (value.outcome !== "ok" || !convertRecipe(recipe, definitions, "sample").source) continue;
    recipes[`sample-${values.push(value.value) - 1}`] = `return: ${JSON.stringify(`=${text}`)}`;
  }
  const convertedFiles = convertAllRecipes(buildShopFiles(recipes));
  const { evaluateAct: runAction, sources } = openTestWorkspace(convertedFiles);
  const names = Object.keys(recipes).map((name) => `${name}-converted`);
  const typeCheckResults = compiler.checkFunctions(
    TYPESCRIPT_LANGUAGE.buildProject(sources.definitions, convertedFiles),
    names,
  );
  const mismatches = [];
  for (const [index, action] of Object.keys(recipes).entries()) {
    const { record } = await runAction({ action });
    const [problem] = [...typeCheckResults.get(names[index])!.problems, ...(record.errors ?? [])];
    if (problem || !isJsonEqual(record.value, values[index] as Json))
      mismatches.push(
        `${recipes[action]} ${problem?.message ?? JSON.stringify([record.value, values[index]])}`,
      );
  }
  expect(values.length).toBeGreaterThan(30);
  expect(mismatches).toEqual([]);
});

test("any recipe is converted to a Function that compiles and gives the same record", async () => {
  const recipeTexts = Object.fromEntries(
    fc.sample(recipeArbitrary, 30).map((text, index) => [`any-${index}`, text]),
  );
  const files = buildShopFiles(recipeTexts);
  const convertedFiles = convertAllRecipes(files);
  const [originalWorkspace, convertedWorkspace] = [
    openTestWorkspace(files),
    openTestWorkspace(convertedFiles),
  ];
  const names = Object.keys(recipeTexts).map((name) => `${name}-converted`);
  const typeCheckResults = compiler.checkFunctions(
    TYPESCRIPT_LANGUAGE.buildProject(convertedWorkspace.sources.definitions, convertedFiles),
    names,
  );
  const pickComparedFields = ({ record: { outcome, value, edits, calls } }) => ({
    outcome,
    value,
    edits,
    calls,
  });
  let successCount = 0;
  for (const action of Object.keys(recipeTexts)) {
    const source = convertedFiles.get(`functions/${action}-converted.ts`);
    expect(typeCheckResults.get(`${action}-converted`)!.problems, source).toEqual([]);
    const expected = pickComparedFields(await originalWorkspace.evaluateAct({ action }));
    expect(pickComparedFields(await convertedWorkspace.evaluateAct({ action })), source).toEqual(
      expected,
    );
    if (expected.outcome === "ok") successCount++;
  }
  expect(successCount).toBeGreaterThan(10);
});

test("each unconvertible part is reported, and no source is generated", () => {
  const recipeText = `steps:\n  - do: other\n  - if: "size(Order) > 1 && 'a'.matches('(?i)A')"\n  - { do: checked-times, with: { x: 1 } }\n`;
  const { recipes, definitions } = loadWorkspace(
    buildShopFiles({ main: recipeText, other: "steps: []" }),
  );
  const { source, problems } = convertRecipe(recipes.get("main")!, definitions, "main");
  expect(source).toBeUndefined();
  expect(
    problems.map(({ step, line, message }) => [step, line, message.split(" cannot")[0]]),
  ).toEqual([
    ["steps.0", 2, "This step"],
    ["steps.1", 3, "'(?i)A'"],
    ["steps.2", 4, "This step"],
  ]);
});
