import { isObject } from "../../kernel-sim";
import { findModuleLanguage } from "../../languages";
import { PATH_BUILDERS, MANIFEST_FILE, type Files } from "../files";
import { loadWorkspace } from "../load";
import { normalizeDataPath } from "../manifest/grammar";
import { transformExpressions } from "./expressions";
import { renameKind } from "./rename-kind";
import {
  throwInvalid,
  assertNoNewProblems,
  WorkspaceRewrite,
  createNameReplacer,
} from "./workspace-rewrite";
import { renameRoleInExpression } from "./role-in-expression";

type ReferenceUpdater = (rewrite: WorkspaceRewrite, from: string, to: string) => void;

/**
 * Updates the declaration and the references for each category of name. An op is identified by its
 * capability, and a file by its path.
 */
const REFERENCE_UPDATERS = {
  function(rewrite, from, to) {
    rewrite.renameKeys(MANIFEST_FILE, ["functions", from], to);
    for (const path of [
      ["actions", "**", "function"],
      ["kinds", "*", "validate", "*", "function"],
      ["kinds", "*", "derived", "*", "function"],
    ]) {
      rewrite.replaceStrings(MANIFEST_FILE, path, createNameReplacer(from, to));
    }
    rewrite.replaceTargets("run", createNameReplacer(from, to));
    rewrite.transformCode((language, source) => language.renameFunction(source, from, to));
  },
  recipe(rewrite, from, to) {
    rewrite.replaceStrings(MANIFEST_FILE, ["actions", "*", "recipe"], createNameReplacer(from, to));
  },
  action(rewrite, from, to) {
    rewrite.renameKeys(MANIFEST_FILE, ["actions", from], to);
    rewrite.replaceStrings(
      MANIFEST_FILE,
      ["roles", "*", "exports", "*"],
      createNameReplacer(from, to),
    );
    rewrite.replaceInTests(["action"], createNameReplacer(from, to));
    rewrite.replaceTargets("do", createNameReplacer(from, to));
  },
  driver(rewrite, from, to) {
    rewrite.renameKeys(MANIFEST_FILE, ["drivers", from], to);
    updateCallReferences(rewrite, from, to);
  },
  op(rewrite, from, to) {
    const [driver = "", op = ""] = from.split(".");
    rewrite.renameKeys(MANIFEST_FILE, ["drivers", driver, "ops", op], to.slice(driver.length + 1));
    updateCallReferences(rewrite, from, to);
  },
  role(rewrite, from, to) {
    rewrite.renameKeys(MANIFEST_FILE, ["roles", from], to);
    rewrite.replaceStrings(
      MANIFEST_FILE,
      ["principals", "*", "role"],
      createNameReplacer(from, to),
    );
    transformExpressions(rewrite, (text, scope) => renameRoleInExpression(text, scope, from, to));
  },
  test() {},
  file(rewrite, from, to) {
    rewrite.replaceStrings(MANIFEST_FILE, ["kinds", "*", "from"], (path) =>
      normalizeDataPath(path) === from ? to : path,
    );
  },
} satisfies Record<string, ReferenceUpdater>;

/**
 * Returns the file changes that rename an item, its file and the references to it; `null` deletes a
 * file. Throws a `Halt` if `to` is invalid or in use. `renameInFunctions` updates role names in
 * code.
 */
export function renameWorkspaceItem(
  files: Files,
  type: keyof typeof REFERENCE_UPDATERS | "kind",
  from: string,
  to: string,
): Map<string, string | null> {
  const nextFiles =
    type === "kind" ? renameKind(files, from, to) : applyRename(files, type, from, to);
  const paths = new Set([...nextFiles.keys(), ...files.keys()]);
  const changedPaths = [...paths].filter((path) => nextFiles.get(path) !== files.get(path));
  return new Map(changedPaths.map((path) => [path, nextFiles.get(path) ?? null]));
}

function applyRename(
  files: Files,
  type: keyof typeof REFERENCE_UPDATERS,
  from: string,
  to: string,
): Files {
  const rewrite = new WorkspaceRewrite(files);
  REFERENCE_UPDATERS[type](rewrite, from, to);
  const getPath = PATH_BUILDERS[type];
  const nextFiles = getPath
    ? moveFile(rewrite.buildFiles(), getPath(from), getPath(to))
    : rewrite.buildFiles();
  assertNoNewProblems(rewrite.workspace.problems, loadWorkspace(nextFiles).problems);
  return nextFiles;
}

function moveFile(files: Files, from: string, to: string): Files {
  if (from === to || !files.has(from)) return files;
  const conflictingPath = [...files.keys()].find(
    (path) => path !== from && path.toLowerCase() === to.toLowerCase(),
  );
  if (conflictingPath !== undefined)
    throwInvalid({
      code: "would-overwrite",
      message: `${conflictingPath} already exists.`,
      fix: "Choose another name.",
    });
  const language = findModuleLanguage(from);
  return new Map(
    [...files].map(([path, text]) => [
      path === from ? to : path,
      language?.isModulePath(path) ? language.rewriteMovedImports(files, path, from, to) : text,
    ]),
  );
}

/** `from` is a driver or one of its ops. */
function updateCallReferences(rewrite: WorkspaceRewrite, from: string, to: string): void {
  const isDriver = !from.includes(".");
  const replaceOpName = (op: string): string =>
    (isDriver ? op.startsWith(`${from}.`) : op === from) ? to + op.slice(from.length) : op;
  rewrite.replaceCapabilities(replaceOpName);
  rewrite.replaceInTests(["calls", "*", "op"], replaceOpName);
  rewrite.replaceInTests(["expect", "calls", "*", "op"], replaceOpName);
  for (const [path, mocks] of rewrite.findValues(MANIFEST_FILE, ["roles", "*", "mocks"])) {
    for (const op of isObject(mocks) ? Object.keys(mocks) : []) {
      if (replaceOpName(op) !== op)
        rewrite.renameKeys(MANIFEST_FILE, [...path, op], replaceOpName(op));
    }
  }
  rewrite.transformCode((language, source) => language.renameCall(source, from, to));
}
