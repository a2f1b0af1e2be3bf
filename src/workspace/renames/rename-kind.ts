import { NAME_PATTERNS, type YamlPath } from "../../kernel-sim/grammar";
import { MANIFEST_FILE, getRecipePath, type Files } from "../files";
import { renameInExpressions } from "./expressions";
import {
  assertValidNewName,
  updatePreviousNames,
  WorkspaceRewrite,
  createNameReplacer,
} from "./workspace-rewrite";

const TYPE_PATHS: readonly YamlPath[] = [
  ["kinds", "*", "props"],
  ["kinds", "*", "derived"],
  ["functions"],
  ["drivers", "*", "ops", "*", "input"],
  ["drivers", "*", "ops", "*", "output"],
];

/**
 * Returns `files` with the kind `from` and all references to it renamed to `to`. Adds `was:`, so
 * that the edits of applied Acts still apply. Throws a `Halt` if `to` is invalid or in use.
 */
export function renameKind(files: Files, from: string, to: string): Files {
  if (from === to) return files;
  const rewrite = new WorkspaceRewrite(files);
  const { definitions, recipes, tests } = rewrite.workspace;
  const kind = rewrite.getKind(from);
  const otherKinds = [...definitions.kinds.values()].filter((otherKind) => otherKind !== kind);
  assertValidNewName(to, NAME_PATTERNS.kind, [
    ...otherKinds.flatMap(({ name, was: previousNames }) => [name, ...previousNames]),
    ...(definitions.dropped ?? []),
  ]);

  const replaceKindName = createNameReplacer(from, to);
  const replaceCapabilityPrefix = (text: string): string =>
    text.startsWith(`${from}.`) ? to + text.slice(from.length) : text;
  rewrite.setValue(MANIFEST_FILE, ["kinds", from, "was"], updatePreviousNames(kind.was, from, to));
  rewrite.renameKeys(MANIFEST_FILE, ["kinds", from], to);
  for (const path of TYPE_PATHS)
    rewrite.replaceStrings(MANIFEST_FILE, [...path, "**", "ref"], replaceKindName);
  rewrite.replaceCapabilities(replaceCapabilityPrefix);
  renameInExpressions(rewrite, { kind: from }, to);
  for (const file of [...recipes.keys()].map(getRecipePath)) {
    rewrite.replaceStrings(file, ["input", "**", "ref"], replaceKindName);
  }
  for (const file of tests.keys()) rewrite.renameKeys(file, ["objects", from], to);
  rewrite.replaceInTests(["expect", "edits", "*", "kind"], replaceKindName);
  rewrite.transformCode((language, source) => language.renameKind(source, from, to));
  return rewrite.buildCheckedFiles();
}
