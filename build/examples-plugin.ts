import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin } from "rolldown";

const EXAMPLE_PREFIX = "example:";
const EXAMPLES_DIRECTORY = fileURLToPath(new URL("../examples", import.meta.url));

/** Resolves `import("example:NAME")` to the files of `examples/NAME`. */
export function createExamplesPlugin(): Plugin {
  return {
    name: "examples",
    resolveId: (id) => (id.startsWith(EXAMPLE_PREFIX) ? `\0${id}` : null),
    load(id) {
      if (!id.startsWith(`\0${EXAMPLE_PREFIX}`)) return null;
      const name = id.slice(EXAMPLE_PREFIX.length + 1);
      const files = readExample(name);
      for (const [path] of files) this.addWatchFile(join(EXAMPLES_DIRECTORY, name, path));
      return { code: `export const files = new Map(${JSON.stringify(files)});`, moduleType: "js" };
    },
  };
}

/**
 * Returns the files of the example `name`, excluding the editor support files of `ringside check`.
 */
export function readExample(name: string): [string, string][] {
  const directory = join(EXAMPLES_DIRECTORY, name);
  return readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(directory, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .filter((path) => !path.startsWith(".") && path !== "tsconfig.json")
    .sort()
    .map((path) => [path, readFileSync(join(directory, path), "utf8")]);
}
