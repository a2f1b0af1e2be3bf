import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import {
  copySteps,
  deleteSteps,
  duplicateSteps,
  insertStep,
  moveSteps,
  pasteSteps,
  findStepLines,
  parseOutline,
  parseStepPath,
  recordRevision,
  redoRevision,
  setField,
  createHistory,
  findStepAtLine,
  undoRevision,
} from ".";
import {
  styleArbitrary,
  textArbitrary,
  findNumberedComments,
  formatYaml,
} from "./testing/yaml-arbitraries";

const RECIPE_TEXT = `# Nightly
steps:
  # What has run low
  - let: low
    be: Product.filter(p, p.low) # derived
  - for: product
    in: low
    steps:
      - do: Product.update
        with: { id: =product.id }
  - if: size(low) > 3
    then: [] # later
return: =size(low)
`;

test("moving a step moves its comments, and changes nothing else", () => {
  expect(moveSteps(RECIPE_TEXT, ["steps.0"], { block: "steps.2.then", index: 0 })).toEqual({
    ids: ["steps.1.then.0"],
    text: `# Nightly
steps:
  - for: product
    in: low
    steps:
      - do: Product.update
        with: { id: =product.id }
  - if: size(low) > 3
    then: # later
      # What has run low
      - let: low
        be: Product.filter(p, p.low) # derived
return: =size(low)
`,
  });
});

test("a step cannot move into itself", () => {
  expect(moveSteps(RECIPE_TEXT, ["steps.1"], { block: "steps.1.steps", index: 0 }).text).toBe(
    RECIPE_TEXT,
  );
});

test("omitted blocks and fields are inserted in the standard key order", () => {
  const { text } = insertStep("return: 1\n", { block: "steps", index: 0 }, { let: "a", be: "1" });
  expect(setField(text, undefined, ["input", "id"], "string")).toBe(
    'input:\n  id: string\nsteps:\n  - let: a\n    be: "1"\nreturn: 1\n',
  );
  expect(setField(RECIPE_TEXT, "steps.1", ["label"], "Each")).toContain(
    "low\n    label: Each\n    steps:",
  );
});

test("a list of steps, one step and a whole recipe can be pasted; other text cannot", () => {
  const pasteIntoEmptyRecipe = (text) =>
    pasteSteps("steps: []\n", { block: "steps", index: 0 }, text);
  expect(pasteIntoEmptyRecipe(copySteps(RECIPE_TEXT, ["steps.1.steps.0"])).text).toBe(
    "steps:\n  - do: Product.update\n    with: { id: =product.id }\n",
  );
  expect(pasteIntoEmptyRecipe("  let: a\r\n  be: b").text).toBe("steps:\n  - let: a\n    be: b\n");
  expect(pasteIntoEmptyRecipe(RECIPE_TEXT).ids).toEqual(["steps.0", "steps.1", "steps.2"]);
  for (const text of ["hello", "", "- a: 1", "[]"])
    expect(() => pasteIntoEmptyRecipe(text)).toThrow(/no recipe steps/);
});

test("steps map to lines, and lines to steps", () => {
  expect(findStepLines(RECIPE_TEXT, "steps.1")).toEqual({ line: 6, endLine: 10 });
  const steps = [2, 5, 8, 10, 13].map((line) =>
    findStepAtLine(RECIPE_TEXT, parseOutline(RECIPE_TEXT), line),
  );
  expect(steps).toEqual([undefined, "steps.0", "steps.1", "steps.1.steps.0", undefined]);
});

test("deleting a middle step, then undo, redo and undo, restores the file byte for byte", () => {
  const text = deleteSteps(RECIPE_TEXT, ["steps.1"]);
  const history = recordRevision(createHistory({ text: RECIPE_TEXT, mark: 0 }), { text, mark: 0 });
  expect(redoRevision(undoRevision(history)).present.text).toBe(text);
  expect(undoRevision(redoRevision(undoRevision(history))).present.text).toBe(RECIPE_TEXT);
});

test("keystrokes in one undo group are undone together", () => {
  const keystrokes = ["a", "ab", "abc"].map((text) => ({ text, mark: 0, undoGroup: "field" }));
  const history = keystrokes.reduce(recordRevision, createHistory({ text: "", mark: 0 }));
  expect(undoRevision(history).present.text).toBe("");
  expect(
    undoRevision(recordRevision(redoRevision(undoRevision(history)), keystrokes[0])).present.text,
  ).toBe("abc");
});

const createRecordArbitrary = (model) => fc.record(model, { noNullPrototype: true });
const { step: stepArbitrary, block: blockArbitrary } = fc.letrec((tie) => ({
  block: fc.array(tie("step"), { maxLength: 3 }),
  step: fc.oneof(
    { maxDepth: 2 },
    createRecordArbitrary({ let: textArbitrary, be: textArbitrary }),
    createRecordArbitrary({
      do: fc.constant("Order.update"),
      with: createRecordArbitrary({ id: textArbitrary }),
    }),
    createRecordArbitrary({ do: fc.constant("bank.pay"), onError: tie("block") }),
    createRecordArbitrary({ for: textArbitrary, in: textArbitrary, steps: tie("block") }),
    // oxlint-disable-next-line unicorn/no-thenable -- the recipe's own key; never awaited
    createRecordArbitrary({ if: textArbitrary, then: tie("block") }),
  ),
}));

const commandArbitrary = fc.record({
  operation: fc.constantFrom(
    "insert",
    "move",
    "move",
    "delete",
    "duplicate",
    "paste",
    "set",
    "unset",
  ),
  steps: fc.array(fc.nat(), { minLength: 1, maxLength: 3 }),
  block: fc.nat(),
  index: fc.nat(),
  step: stepArbitrary,
  text: textArbitrary,
});

/** Applies `command` to `text`, and to the model `tree` with plain array operations. */
function applyCommand(text, tree, command) {
  const outline = parseOutline(text);
  const allSteps = [...outline.steps.values()];
  const blocks = [outline.body, ...allSteps.flatMap((step) => step.blocks)];
  const block = blocks[command.block % blocks.length];
  const slot = { block: block.id, index: command.index % (block.steps.length + 1) };
  const getNode = (id) => parseStepPath(id).reduce((value, key) => (value[key] ??= []), tree);
  const getParentList = (id) => getNode(id.slice(0, id.lastIndexOf(".")));
  if (command.operation === "insert" || allSteps.length === 0) {
    getNode(slot.block).splice(slot.index, 0, JSON.parse(JSON.stringify(command.step)));
    return insertStep(text, slot, command.step).text;
  }
  const ids = command.steps.map((stepIndex) => allSteps[stepIndex % allSteps.length].id);
  const outermostIds = allSteps
    .map((step) => step.id)
    .filter((id) => ids.includes(id) && !ids.some((otherId) => id.startsWith(`${otherId}.`)));
  const selection = outermostIds.map((id) => [getParentList(id), getNode(id)]);
  const copies = selection.map(([, step]) => structuredClone(step));
  const removeSelection = () =>
    selection.forEach(([parentList, step]) => parentList.splice(parentList.indexOf(step), 1));
  switch (command.operation) {
    case "move":
      if (!outermostIds.some((id) => slot.block.startsWith(`${id}.`))) {
        getNode(slot.block).splice(slot.index, 0, ...copies);
        removeSelection();
      }
      return moveSteps(text, ids, slot).text;
    case "delete":
      removeSelection();
      return deleteSteps(text, ids);
    case "duplicate": {
      const [parentList, lastStep] = selection.at(-1);
      parentList.splice(parentList.indexOf(lastStep) + 1, 0, ...copies);
      return duplicateSteps(text, ids).text;
    }
    case "paste":
      getNode(slot.block).splice(slot.index, 0, ...copies);
      return pasteSteps(text, slot, copySteps(text, ids)).text;
    case "set":
      getNode(ids[0]).with = { ...getNode(ids[0]).with, note: command.text };
      return setField(text, ids[0], ["with", "note"], command.text);
    default:
      delete getNode(ids[0]).with;
      return setField(text, ids[0], ["with"], undefined);
  }
}

test(
  "after any canvas edits the text parses to the model tree, and undo restores every byte",
  { tags: ["soak"] },
  () => {
    fc.assert(
      fc.property(
        blockArbitrary,
        styleArbitrary,
        fc.array(commandArbitrary, { maxLength: 6 }),
        (steps, style, commands) => {
          const tree = JSON.parse(JSON.stringify({ description: "d", steps, return: "=1" }));
          const originalText = formatYaml(tree, style);
          try {
            expect(parse(originalText, { logLevel: "error" })).toEqual(tree);
          } catch {
            fc.pre(false);
          }
          let history = createHistory({ text: originalText, mark: 0 });
          for (const command of commands) {
            const previousText = history.present.text;
            const text = applyCommand(previousText, tree, command);
            expect(parse(text)).toEqual(tree);
            if (["insert", "move", "set"].includes(command.operation))
              expect(findNumberedComments(text)).toEqual(findNumberedComments(previousText));
            history = recordRevision(history, { text, mark: 0 });
          }
          expect(commands.reduce((state) => undoRevision(state), history).present.text).toBe(
            originalText,
          );
        },
      ),
      { numRuns: 200 },
    );
  },
);
