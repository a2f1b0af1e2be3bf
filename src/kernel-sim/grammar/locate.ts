import { isList, isObject, type Json } from "../json";
import type { SourceLocation } from "../problem";
import type { ExpressionSource, Template } from "../schema/definitions";

/** The keys and indexes from the root of a file to one value: `["steps", 2, "with"]`. */
export type YamlPath = readonly (string | number)[];

/**
 * Returns the location of `path` in the file. `nodePart` selects its value (the default; the first
 * line of a block), its key, the first character of a string's text, or its whole value. For a
 * missing path, returns the nearest ancestor's key.
 */
export type SourceLocator = (
  path: YamlPath,
  nodePart?: "value" | "key" | "text" | "whole",
) => LocationWithRawText;

/** For a string that YAML folds or escapes, `rawText` is its text as it appears in the file. */
type LocationWithRawText = SourceLocation & Pick<ExpressionSource, "rawText">;

export function createExpressionSource(
  text: string,
  path: YamlPath,
  locate: SourceLocator,
): ExpressionSource {
  const { rawText, ...location } = locate(path, "text");
  return { text, location, rawText };
}

export function createTemplate(value: Json, path: YamlPath, locate: SourceLocator): Template {
  const locations = new Map<string, SourceLocation>();
  const rawTexts = new Map<string, string>();
  const visitValue = (nestedValue: Json, nestedPath: YamlPath): void => {
    if (typeof nestedValue === "string") {
      const { rawText, ...location } = locate([...path, ...nestedPath], "text");
      locations.set(nestedPath.join("."), location);
      if (rawText !== undefined) rawTexts.set(nestedPath.join("."), rawText);
    } else if (isList(nestedValue))
      nestedValue.forEach((item, index) => visitValue(item, [...nestedPath, index]));
    else if (isObject(nestedValue)) {
      for (const [key, item] of Object.entries(nestedValue)) visitValue(item, [...nestedPath, key]);
    }
  };
  visitValue(value, []);
  return { value, location: locate(path), locations, rawTexts };
}
