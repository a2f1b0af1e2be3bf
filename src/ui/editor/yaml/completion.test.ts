import { expect, test } from "vitest";
import { loadWorkspace } from "../../../workspace";
import { readWorkspaceDirectory } from "../../../workspace/node";
import { getYamlCompletions, findYamlCursor, JSON_SCHEMAS } from ".";

const { definitions } = loadWorkspace(readWorkspaceDirectory("examples/shop"));

/** Returns the completions at the `|` in `text`. */
function getCompletionTexts(schemaName: keyof typeof JSON_SCHEMAS, text: string): string[] {
  const offset = text.indexOf("|");
  const cursor = findYamlCursor(text.replace("|", ""), offset, offset);
  return getYamlCompletions(cursor!, JSON_SCHEMAS[schemaName], definitions).map(
    (completion) => completion.text,
  );
}

test.each([
  ["manifest", "format: 1\n|\nname: A", "kinds"],
  ["manifest", "functions:\n  a:\n    |\n", "caps"],
  ["manifest", "functions:\n  a:\n    caps: [Order.read, |]", "carrier.book"],
  ["manifest", "functions:\n  a:\n    caps:\n      [\n        |\n      ]", "Order.read"],
  ["manifest", "kinds:\n  A:\n    props:\n      b: |", "datetime"],
  ["manifest", "kinds:\n  A:\n    props:\n      b: { ref: | }", "Customer"],
  ["manifest", "kinds:\n  A:\n    props:\n      b: { ref: Order, | }", "inverse"],
  ["manifest", "roles:\n  a:\n    grants:\n      - |", "Order.update"],
  ["recipe", "steps:\n  - if: x\n    then:\n      - |", "require"],
  ["recipe", "steps:\n  - do: |", "mail.send"],
  ["test", "action: a\nexpect:\n  outcome: |", "refused"],
] as const)("in a %s, %j offers %s", (schemaName, text, expected) => {
  expect(getCompletionTexts(schemaName, text)).toContain(expected);
});

test("an existing key is not offered", () => {
  expect(getCompletionTexts("test", "action: a\n|")).not.toContain("action");
});
