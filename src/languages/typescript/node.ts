import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Definitions } from "../../kernel-sim";
import { COMPILER_OPTIONS } from "./compiler-options";
import { readLib } from "./read-lib";
import { generateSdk } from "./sdk/generate-sdk";
import { buildStandardLibrary } from "./standard-library";

export { createNodeTypeChecker } from "./node-type-checker";
export { readLib };

/**
 * Writes the files that make a desktop editor report the same errors as the type checker: types and
 * settings in `.ringside/types`, and a `tsconfig.json` that extends them, unless one already
 * exists.
 */
export async function writeEditorFiles(directory: string, definitions: Definitions): Promise<void> {
  const formatJson = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  const typesDirectory = join(directory, ".ringside", "types");
  const settings = {
    compilerOptions: COMPILER_OPTIONS,
    files: ["library.d.ts", "sdk.d.ts"],
    include: ["../../functions/**/*.ts"],
  };
  await mkdir(typesDirectory, { recursive: true });
  await writeFile(join(typesDirectory, "sdk.d.ts"), generateSdk(definitions));
  await writeFile(join(typesDirectory, "library.d.ts"), buildStandardLibrary(readLib));
  await writeFile(join(typesDirectory, "tsconfig.json"), formatJson(settings));
  const rootConfigPath = join(directory, "tsconfig.json");
  if (!existsSync(rootConfigPath))
    await writeFile(rootConfigPath, formatJson({ extends: "./.ringside/types/tsconfig.json" }));
}
