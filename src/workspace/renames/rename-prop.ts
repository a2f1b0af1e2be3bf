import { isObject, suggestName, type JsonObject, type Kind, type Type } from "../../kernel-sim";
import { NAME_PATTERNS } from "../../kernel-sim/grammar";
import { getCandidateHeaders, normalizeColumnName } from "../data/columns";
import { openSheet } from "../data/open-sheet";
import { MANIFEST_FILE, type Files } from "../files";
import { renameInExpressions } from "./expressions";
import {
  assertValidNewName,
  updatePreviousNames,
  throwInvalid,
  WorkspaceRewrite,
  createNameReplacer,
} from "./workspace-rewrite";

/**
 * Returns `files` with the prop, derived prop or link `from` renamed to `to` in the manifest,
 * recipes and tests. `was:` preserves applied edits, and `column:` preserves the data file mapping.
 * `renameInFunctions` updates code. Throws a `Halt` if `to` is invalid or in use.
 */
export function renameProp(files: Files, kindName: string, from: string, to: string): Files {
  if (from === to) return files;
  const rewrite = new WorkspaceRewrite(files);
  const kind = rewrite.getKind(kindName);
  const link = kind.links.get(from);
  const type = link ? undefined : getStoredPropType(kind, from);
  const reservedNames = [...kind.props].flatMap(([name, { was: previousNames = [] }]) =>
    name === from ? [] : previousNames,
  );
  assertValidNewName(to, NAME_PATTERNS.prop, [
    "id",
    ...listMemberNames(kind),
    ...reservedNames,
    ...kind.dropped,
  ]);

  const kindPath = ["kinds", kindName];
  const replacePropName = createNameReplacer(from, to);
  if (link) {
    const [ownerKindName, key] = link.inverse ? [link.kind, "inverse"] : [kindName, "as"];
    rewrite.replaceStrings(
      MANIFEST_FILE,
      ["kinds", ownerKindName, "props", link.prop, "**", key],
      replacePropName,
    );
  } else rewrite.renameKeys(MANIFEST_FILE, [...kindPath, type ? "props" : "derived", from], to);
  renameInExpressions(rewrite, { kind: kindName, member: from }, to);
  rewrite.replaceStrings(MANIFEST_FILE, [...kindPath, "validate", "*", "field"], replacePropName);
  for (const [path, grant] of rewrite.findValues(MANIFEST_FILE, ["roles", "*", "grants", "*"])) {
    const isOfKind =
      isObject(grant) && typeof grant.allow === "string" && grant.allow.startsWith(`${kindName}.`);
    if (isOfKind) rewrite.replaceStrings(MANIFEST_FILE, [...path, "props", "*"], replacePropName);
  }
  if (type === undefined) return rewrite.buildCheckedFiles();

  const column = type.column ?? findColumnHeader(kind, from, type, files);
  const addedKeys: JsonObject = {
    was: updatePreviousNames(type.was ?? [], from, to),
    ...(column !== undefined && { column }),
  };
  for (const [path, rawType] of rewrite.findValues(MANIFEST_FILE, [...kindPath, "props", from])) {
    rewrite.setValue(MANIFEST_FILE, path, {
      ...(isObject(rawType) ? rawType : { type: rawType }),
      ...addedKeys,
    });
  }
  rewrite.replaceStrings(MANIFEST_FILE, [...kindPath, "unique", "**"], replacePropName);
  rewrite.replaceStrings(MANIFEST_FILE, [...kindPath, "key", "**"], (key) =>
    normalizeColumnName(key) === normalizeColumnName(from) ? to : key,
  );
  renameInWrites(rewrite, kindName, from, to);
  return rewrite.buildCheckedFiles();
}

/**
 * Returns `files` without the prop `name`. `dropped:` marks the values set by applied Acts as
 * intentionally discarded.
 */
export function removeProp(files: Files, kindName: string, name: string): Files {
  const rewrite = new WorkspaceRewrite(files);
  const kind = rewrite.getKind(kindName);
  const type = getStoredPropType(kind, name);
  rewrite.setValue(MANIFEST_FILE, ["kinds", kindName, type ? "props" : "derived", name], undefined);
  if (type) {
    const droppedNames = new Set([...kind.dropped, ...(type.was ?? []), name]);
    rewrite.setValue(MANIFEST_FILE, ["kinds", kindName, "dropped"], [...droppedNames]);
  }
  return rewrite.buildCheckedFiles();
}

function listMemberNames({ props, derived, links }: Kind): string[] {
  return [...props.keys(), ...derived.keys(), ...links.keys()];
}

/** Returns `undefined` for a derived prop. */
function getStoredPropType(kind: Kind, name: string): Type | undefined {
  if (kind.derived.has(name)) return undefined;
  const problem = { code: "unknown-prop", message: `${kind.name} has no prop ${name}.` };
  return (
    kind.props.get(name) ?? throwInvalid({ ...problem, fix: suggestName(name, kind.props.keys()) })
  );
}

/** Finds the data file header that maps to the prop `name`, if any. */
function findColumnHeader(
  { data }: Kind,
  name: string,
  type: Type,
  files: Files,
): string | undefined {
  if (data === undefined) return undefined;
  const names = getCandidateHeaders(name, type);
  const { headers } = openSheet(data.file, files.get(data.file) ?? "", [...data.key, ...names]);
  const matchingHeaders = names.flatMap((candidateHeader) =>
    headers.filter(
      (header) => normalizeColumnName(header) === normalizeColumnName(candidateHeader),
    ),
  );
  return matchingHeaders.find((header) => header === name) ?? matchingHeaders[0];
}

/**
 * Renames the prop where it is a mapping key: in recipe creates and updates, and in test objects
 * and edits.
 */
function renameInWrites(rewrite: WorkspaceRewrite, kind: string, from: string, to: string): void {
  for (const { file, path, target } of rewrite.listSteps("do")) {
    if (target?.startsWith(`${kind}.`)) rewrite.renameKeys(file, [...path, "with", from], to);
  }
  for (const file of rewrite.workspace.tests.keys()) {
    rewrite.renameKeys(file, ["objects", kind, "*", from], to);
    for (const [path, edit] of rewrite.findValues(file, ["expect", "edits", "*"])) {
      if (isObject(edit) && edit.kind === kind) rewrite.renameKeys(file, [...path, "*", from], to);
    }
  }
}
