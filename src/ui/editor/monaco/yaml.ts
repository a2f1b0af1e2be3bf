import { MANIFEST_FILE } from "../../../workspace";
import { getState } from "../../store";
import { getModelPath } from "./models";
import { monaco } from "./monaco";

function getSchemaName(path: string): "manifest" | "recipe" | "test" | undefined {
  if (path === MANIFEST_FILE) return "manifest";
  if (path.startsWith("recipes/")) return "recipe";
  return path.startsWith("tests/") ? "test" : undefined;
}

/** Completes keys and values from the JSON Schemas, and names from the workspace. */
export function registerYamlCompletion(): void {
  monaco.languages.registerCompletionItemProvider("yaml", {
    async provideCompletionItems(model, position) {
      const schemaName = getSchemaName(getModelPath(model));
      if (schemaName === undefined) return undefined;
      const line = model.getLineContent(position.lineNumber).slice(0, position.column - 1);
      const typedPrefix = /(\w[\w.-]*)?$/.exec(line.slice(-100))?.[0] ?? "";
      const endOffset = model.getOffsetAt(position);
      // Read before the `await`: the text may change while the schemas load, but `position` does
      // not.
      const source = model.getValue();
      const { findYamlCursor, getYamlCompletions, JSON_SCHEMAS } = await import("../yaml");
      const cursor = findYamlCursor(source, endOffset - typedPrefix.length, endOffset);
      if (cursor === undefined) return undefined;

      const range = monaco.Range.fromPositions(position.delta(0, -typedPrefix.length), position);
      const { Property, Value } = monaco.languages.CompletionItemKind;
      const completions = getYamlCompletions(
        cursor,
        JSON_SCHEMAS[schemaName],
        getState().definitions,
      );
      const suggestions = completions.map(({ text, isKey, description }) => ({
        label: { label: text, description },
        kind: isKey ? Property : Value,
        insertText: isKey ? `${text}: ` : text,
        range,
      }));
      return { suggestions };
    },
  });
}
