import {
  Halt,
  isList,
  isObject,
  getOwnProperty,
  getOrInsertComputed,
  suggestName,
  type Json,
  type Kind,
  type Problem,
} from "../../kernel-sim";
import type { YamlPath, NamePattern } from "../../kernel-sim/grammar";
import { parseStepPath, walkSteps, type RecipeStep } from "../../recipes";
import { findModuleLanguage, type Language } from "../../languages";
import { renameYamlKey, setYamlValues } from "../../recipes/edits";
import { MANIFEST_FILE, getRecipePath, type Files } from "../files";
import { loadWorkspace, type LoadedWorkspace } from "../load";
import { readYaml, type YamlFile } from "../yaml/read-yaml";

const CAPABILITY_PATHS: readonly YamlPath[] = [
  ["functions", "*", "caps", "*"],
  ["roles", "*", "exports", "*"],
  ["roles", "*", "grants", "*"],
  ["roles", "*", "grants", "*", "allow"],
];

/** Collects changes against a workspace's original files, then applies them all at once. */
export class WorkspaceRewrite {
  readonly workspace: LoadedWorkspace;
  readonly #files: Files;
  readonly #valueChanges: { file: string; path: YamlPath; value: Json | undefined }[] = [];
  readonly #keyRenames: { file: string; path: YamlPath; name: string }[] = [];
  readonly #codeChanges = new Map<string, string>();
  readonly #yamlCache = new Map<string, YamlFile>();

  constructor(files: Files) {
    this.#files = files;
    this.workspace = loadWorkspace(files);
    if (this.workspace.fatal.length > 0) throw new Halt("invalid", this.workspace.fatal);
  }

  getKind(name: string): Kind {
    const { kinds } = this.workspace.definitions;
    const problem = { code: "unknown-kind", message: `There is no kind ${name}.` };
    return kinds.get(name) ?? throwInvalid({ ...problem, fix: suggestName(name, kinds.keys()) });
  }

  /**
   * Finds the values that match `pattern`, in which `*` matches any key or index and `**` any
   * depth.
   */
  findValues(file: string, pattern: YamlPath): [YamlPath, Json][] {
    const { data } = getOrInsertComputed(this.#yamlCache, file, () =>
      readYaml(file, this.#files.get(file) ?? ""),
    );
    return [...matchPattern(data, pattern, [])];
  }

  /** A `value` of `undefined` removes the key. */
  setValue(file: string, path: YamlPath, value: Json | undefined): void {
    this.#valueChanges.push({ file, path, value });
  }

  /** Transforms each string that matches `pattern`. */
  replaceStrings(file: string, pattern: YamlPath, transformText: (text: string) => string): void {
    for (const [path, value] of this.findValues(file, pattern)) {
      if (typeof value === "string" && transformText(value) !== value)
        this.setValue(file, path, transformText(value));
    }
  }

  replaceInTests(pattern: YamlPath, transformText: (text: string) => string): void {
    for (const file of this.workspace.tests.keys())
      this.replaceStrings(file, pattern, transformText);
  }

  /** Transforms the target of every recipe step of `type`. */
  replaceTargets(type: "do" | "run", transformText: (target: string) => string): void {
    for (const { file, path } of this.listSteps(type))
      this.replaceStrings(file, [...path, type], transformText);
  }

  /**
   * Transforms capabilities and patterns wherever they are declared, granted, exported or invoked.
   */
  replaceCapabilities(transformText: (capability: string) => string): void {
    for (const pattern of CAPABILITY_PATHS)
      this.replaceStrings(MANIFEST_FILE, pattern, transformText);
    this.replaceTargets("do", transformText);
    this.replaceInTests(["expect", "errors", "*", "capability"], transformText);
  }

  /** Lists the steps of `type` in all recipes. A `do` or `run` step has a `target`. */
  listSteps(type: RecipeStep["type"]): { file: string; path: YamlPath; target?: string }[] {
    return [...this.workspace.recipes.values()].flatMap(({ name, steps }) =>
      [...walkSteps(steps)]
        .filter((step) => step.type === type)
        .map((step) => ({
          file: getRecipePath(name),
          path: parseStepPath(step.path),
          ...("target" in step && { target: step.target.text }),
        })),
    );
  }

  renameKeys(file: string, pattern: YamlPath, name: string): void {
    for (const [path] of this.findValues(file, pattern))
      this.#keyRenames.push({ file, path, name });
  }

  transformCode(transformText: (language: Language, source: string) => string): void {
    for (const [path, source] of this.#files) {
      const language = findModuleLanguage(path);
      if (language) this.#codeChanges.set(path, transformText(language, source));
    }
  }

  /** Returns all files, with the changes applied. */
  buildFiles(): Map<string, string> {
    const nextFiles = new Map([...this.#files, ...this.#codeChanges]);
    for (const file of new Set(this.#valueChanges.map((change) => change.file))) {
      const changes = this.#valueChanges.filter((change) => change.file === file);
      nextFiles.set(
        file,
        setYamlValues(
          nextFiles.get(file) ?? "",
          changes.map(({ path, value }) => [path, value]),
        ),
      );
    }
    for (const { file, path, name } of this.#keyRenames)
      nextFiles.set(file, renameYamlKey(nextFiles.get(file) ?? "", path, name));
    return nextFiles;
  }

  /** Like `buildFiles`, but throws a `Halt` if the number of problems would increase. */
  buildCheckedFiles(): Map<string, string> {
    const nextFiles = this.buildFiles();
    assertNoNewProblems(this.workspace.problems, loadWorkspace(nextFiles).problems);
    return nextFiles;
  }
}

export function assertNoNewProblems(
  previousProblems: readonly Problem[],
  currentProblems: readonly Problem[],
): void {
  if (currentProblems.length <= previousProblems.length) return;
  const newProblem =
    currentProblems.find(
      ({ message }) => !previousProblems.some((oldProblem) => oldProblem.message === message),
    ) ?? currentProblems[0]!;
  throwInvalid({
    ...newProblem,
    message: `Nothing was changed, because it would cause this problem: ${newProblem.message}`,
  });
}

function* matchPattern(
  value: Json | undefined,
  [segment, ...remainingSegments]: YamlPath,
  path: YamlPath,
): Generator<[YamlPath, Json]> {
  if (value === undefined) return;
  if (segment === undefined) return yield [path, value];
  if (segment === "**") yield* matchPattern(value, remainingSegments, path);
  if (segment === "*" || segment === "**") {
    const entries = isList(value) ? value.entries() : isObject(value) ? Object.entries(value) : [];
    for (const [key, item] of entries)
      yield* matchPattern(
        item,
        segment === "*" ? remainingSegments : [segment, ...remainingSegments],
        [...path, key],
      );
  } else if (isList(value))
    yield* matchPattern(value[Number(segment)], remainingSegments, [...path, segment]);
  else if (isObject(value))
    yield* matchPattern(getOwnProperty(value, String(segment)), remainingSegments, [
      ...path,
      segment,
    ]);
}

/** Creates a transform for `replaceStrings` that maps exactly `from` to `to`. */
export function createNameReplacer(from: string, to: string): (text: string) => string {
  return (text) => (text === from ? to : text);
}

export function throwInvalid(problem: Problem): never {
  throw new Halt("invalid", problem);
}

export function assertValidNewName(
  name: string,
  namePattern: NamePattern,
  usedNames: readonly string[],
): void {
  if (!namePattern.pattern.test(name)) {
    throwInvalid({
      code: "bad-name",
      message: `"${name}" is not a valid name here.`,
      fix: `Write it ${namePattern.hint}.`,
    });
  }
  if (usedNames.includes(name)) {
    throwInvalid({
      code: "duplicate-name",
      message: `The name ${name} is in use, or was used previously.`,
      fix: "Choose another name.",
    });
  }
}

/**
 * The new value of `was` after a rename. If `to` is a previous name, it is removed from the list.
 */
export function updatePreviousNames(
  previousNames: readonly string[],
  from: string,
  to: string,
): Json {
  const names = [...previousNames.filter((name) => name !== to), from];
  return names.length === 1 ? from : names;
}
