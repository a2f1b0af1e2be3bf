import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { SAMPLE_RECIPES } from "./testing/samples";
import { loadShopWorkspace, createRecipeFixture } from "./testing/shop-fixture";

const sampleArbitrary = fc.constantFrom(...Object.values(SAMPLE_RECIPES));
const MUTATION_KEYS = [
  "__proto__",
  "constructor",
  "let",
  "if",
  "do",
  "steps",
  "else",
  "with",
  "as",
  "",
];
const SYNTAX_FRAGMENTS = [
  ..."\n\t\r\0 :-#=&*!|>?'\"[]{},\uFEFF".split(""),
  "😀",
  "\n---\n",
  "&a [*a]",
  "<<: ",
  "[".repeat(3000),
];

function listPropertySlots(parent: object): [object, string][] {
  return Object.entries(parent).flatMap(([key, child]) => [
    [parent, key],
    ...(child instanceof Object ? listPropertySlots(child) : []),
  ]);
}

/** Valid YAML with one value or one key changed. */
const mutatedDataArbitrary = fc
  .tuple(
    sampleArbitrary,
    fc.nat(),
    fc.oneof(
      fc.record({ key: fc.constantFrom(...MUTATION_KEYS) }),
      fc.record({ value: fc.jsonValue({ maxDepth: 2 }) }),
      fc.record({
        value: fc.constantFrom(
          "=Order",
          "Order[0]",
          "=null",
          "main",
          "Order.create",
          "order",
          "error",
        ),
      }),
    ),
  )
  .map(([text, position, change]) => {
    const rawRecipe = parse(text);
    const slots = listPropertySlots(rawRecipe);
    const [parent, oldKey] = slots[position % slots.length];
    const { key = oldKey, value = parent[oldKey] } = change as { key?: string; value?: unknown };
    delete parent[oldKey];
    Object.defineProperty(parent, key, { value, enumerable: true });
    return stringify(rawRecipe);
  });

/** Text with a few characters deleted or inserted. */
const mutatedTextArbitrary = fc
  .tuple(
    sampleArbitrary,
    fc.array(
      fc.tuple(
        fc.nat(),
        fc.constantFrom(0, 0, 1, 12),
        fc.oneof(fc.constantFrom("", " ", "1"), fc.constantFrom(...SYNTAX_FRAGMENTS)),
      ),
      {
        minLength: 1,
        maxLength: 2,
      },
    ),
  )
  .map(([sampleText, changes]) =>
    changes.reduce((text, [position, deleteCount, insertedText]) => {
      const startOffset = position % text.length;
      return text.slice(0, startOffset) + insertedText + text.slice(startOffset + deleteCount);
    }, sampleText),
  );

test.each([
  ["data", mutatedDataArbitrary],
  ["text", mutatedTextArbitrary],
])(
  "mutating a recipe's %s gives located problems, or an Act that terminates",
  async (_, textArbitrary) => {
    const outcomeCounts = { refused: 0, ran: 0 };
    const property = fc.asyncProperty(fc.noBias(textArbitrary), async (recipeText) => {
      const { problems, recipes } = loadShopWorkspace({ main: recipeText });
      const lines = recipeText.split(/\r\n?|\n/);
      for (const { code, message, file, line, column } of problems) {
        expect([file, code, message]).toEqual([
          "recipes/main.yaml",
          expect.stringMatching(/^[a-z-]+$/),
          expect.stringMatching(/\w/),
        ]);
        expect([line >= 1 && line <= lines.length, column >= 1], message).toEqual([true, true]);
      }
      outcomeCounts[problems.length > 0 ? "refused" : "ran"]++;
      if (problems.length > 0) return;
      const input = recipes.get("main")!.input.has("customerId") ? { customerId: "a" } : {};
      const { outcome } = await createRecipeFixture({ main: recipeText }).preview("main", {
        input,
      });
      expect(["ok", "refused", "failed", "invalid"]).toContain(outcome);
    });
    await fc.assert(property, { numRuns: 200 });
    expect(Math.min(outcomeCounts.refused, outcomeCounts.ran)).toBeGreaterThan(2);
  },
);
