import { isObject } from "../../kernel-sim";
import { removeYamlValue, getYamlValue } from "../../recipes/edits";
import { isSourceFile, MANIFEST_FILE, type Files } from "../files";
import { listDataFiles } from "../manifest/read-manifest";

/**
 * Returns only the code: every kind starts empty, and tests are omitted because they contain data.
 */
export function stripData(files: Files): Files {
  let manifest = files.get(MANIFEST_FILE) ?? "";
  const dataPaths = new Set(listDataFiles(manifest));
  const kinds = getYamlValue(manifest, ["kinds"]);
  for (const [name, kind] of Object.entries(isObject(kinds) ? kinds : {})) {
    if (isObject(kind) && "from" in kind)
      manifest = removeYamlValue(manifest, ["kinds", name, "from"]);
  }
  const isCode = (path: string): boolean =>
    (isSourceFile(path) || /^recipes\/.+\.ya?ml$/.test(path)) && !dataPaths.has(path);
  return new Map([[MANIFEST_FILE, manifest], ...[...files].filter(([path]) => isCode(path))]);
}
