import { rolldown, type Plugin } from "rolldown";

const SCRIPT_SUFFIX = "?script";

/**
 * Resolves `import text from "./module.ts?script"` to that module and its imports, bundled as the
 * text of one script that sets `exported`. This lets guest code be written and type-checked as
 * ordinary modules.
 */
export function createScriptImportsPlugin(): Plugin {
  return {
    name: "script-imports",
    async resolveId(id, importerPath) {
      if (!id.endsWith(SCRIPT_SUFFIX)) return null;
      const module = await this.resolve(id.slice(0, -SCRIPT_SUFFIX.length), importerPath);
      return module && module.id + SCRIPT_SUFFIX;
    },
    async load(id) {
      if (!id.endsWith(SCRIPT_SUFFIX)) return null;
      const bundle = await rolldown({
        input: id.slice(0, -SCRIPT_SUFFIX.length),
        platform: "browser",
      });
      const { output } = await bundle.generate({ format: "iife", name: "exported", minify: true });
      for (const file of await bundle.watchFiles) this.addWatchFile(file);
      await bundle.close();
      return { code: `export default ${JSON.stringify(output[0].code)};`, moduleType: "js" };
    },
  };
}
