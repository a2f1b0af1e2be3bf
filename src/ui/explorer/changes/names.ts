import { NAME_PATTERNS, type NamePattern } from "../../../kernel-sim/grammar";
import { checkPath, isWorkspaceFile } from "../../../workspace";
import { normalizeName } from "../../declarations/normalize-name";
import type { ExplorerSection } from "../sections";

const { kebab, kind, driver, person } = NAME_PATTERNS;

const NAME_PATTERN_BY_TYPE: Readonly<
  Record<Exclude<ExplorerSection["type"], "file">, NamePattern>
> = {
  action: kebab,
  function: kebab,
  recipe: kebab,
  test: kebab,
  role: person,
  kind,
  driver,
};

const FILE_HINT = "Write it like functions/lib/money.ts or data/prices.csv.";

export function getNameHint(type: ExplorerSection["type"]): string {
  return type === "file" ? FILE_HINT : `Write it ${NAME_PATTERN_BY_TYPE[type].hint}.`;
}

/** Converts `input` to the naming convention of `type`. */
export function normalizeEntryName(type: ExplorerSection["type"], input: string): string {
  return type === "file" ? input.trim() : normalizeName(input, NAME_PATTERN_BY_TYPE[type]);
}

/**
 * Returns an error message if `name` is invalid or in `usedNames`. The comparison ignores case, as
 * some file systems do.
 */
export function validateEntryName(
  type: ExplorerSection["type"],
  name: string,
  usedNames: readonly string[],
): string | undefined {
  if (name === "") return "Enter a name.";
  const isValid =
    type === "file"
      ? !checkPath(name) && isWorkspaceFile(name)
      : NAME_PATTERN_BY_TYPE[type].pattern.test(name) && name.length <= 100;
  if (!isValid) return getNameHint(type);
  const conflictingName = usedNames.find(
    (usedName) => usedName.toLowerCase() === name.toLowerCase(),
  );
  return conflictingName && `${conflictingName} is already in use.`;
}
