import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Definitions } from "../kernel-sim";
import { JSON_SCHEMAS } from "../workspace/json-schema";
import { writeEditorFiles } from "../languages/typescript/node";

const SCHEMA_FILE_PATTERNS = {
  manifest: "ringside.yaml",
  recipe: "recipes/*.yaml",
  test: "tests/*.yaml",
};
const getSchemaPath = (name: string): string => `./.ringside/schemas/${name}.json`;

/**
 * Writes the SDK types and YAML schemas for desktop editors. An existing `.vscode/settings.json` is
 * not changed.
 */
export async function writeEditorSupportFiles(
  directory: string,
  definitions: Definitions,
): Promise<void> {
  await writeEditorFiles(directory, definitions);
  for (const [name, schema] of Object.entries(JSON_SCHEMAS)) {
    writeJson(join(directory, getSchemaPath(name)), schema);
  }
  const settingsPath = join(directory, ".vscode", "settings.json");
  const schemaEntries = Object.entries(SCHEMA_FILE_PATTERNS).map(([name, pattern]) => [
    getSchemaPath(name),
    pattern,
  ]);
  if (!existsSync(settingsPath))
    writeJson(settingsPath, { "yaml.schemas": Object.fromEntries(schemaEntries) });
}

function writeJson(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${JSON.stringify(value, null, 2)}\n`);
}
