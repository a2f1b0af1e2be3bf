import {
  expandPatterns,
  listExportableNames,
  matchesCapabilityPattern,
  type Definitions,
} from "../../../kernel-sim";
import { insertYamlItem, setYamlValue } from "../../../recipes/edits";

/** Returns `manifest` with `names` appended to the `exports` or `grants` of `role`. */
export function appendToRole(
  manifest: string,
  role: string,
  listKey: "exports" | "grants",
  names: readonly string[],
): string {
  return names.reduce(
    (text, name) => insertYamlItem(text, ["roles", role, listKey], Infinity, name),
    manifest,
  );
}

/**
 * Returns `manifest` without the export `name` of `role`. A pattern that matches `name` is expanded
 * to the other names that it matches.
 */
export function removeExport(
  manifest: string,
  definitions: Definitions,
  role: string,
  name: string,
): string {
  const otherExports = listExportableNames(definitions).filter((exportName) => exportName !== name);
  const exportPatterns = definitions.roles.get(role)?.exports ?? [];
  const remainingPatterns = exportPatterns.flatMap((pattern) =>
    matchesCapabilityPattern(pattern, name) ? expandPatterns([pattern], otherExports) : pattern,
  );
  return setYamlValue(manifest, ["roles", role, "exports"], [...new Set(remainingPatterns)]);
}
