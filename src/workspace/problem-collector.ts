import { suggestName, type Fields, type Problem, type Type } from "../kernel-sim";
import { checkFields, checkType, type SourceLocator, type YamlPath } from "../kernel-sim/grammar";

const UNKNOWN_NAME_ERRORS = {
  kind: { code: "unknown-kind", noun: "kind" },
  prop: { code: "unknown-prop", noun: "prop" },
  input: { code: "unknown-input", noun: "input" },
  function: { code: "unknown-function", noun: "Function" },
  recipe: { code: "unknown-recipe", noun: "recipe" },
  action: { code: "unknown-action", noun: "Action" },
  op: { code: "unknown-op", noun: "op" },
  role: { code: "unknown-role", noun: "role" },
  principal: { code: "unknown-principal", noun: "principal" },
};

/** Collects the problems in one part of a YAML file, with their source locations. */
export class ProblemCollector {
  readonly problems: Problem[] = [];
  readonly locate: SourceLocator;

  constructor(locate: SourceLocator) {
    this.locate = locate;
  }

  add(problem: Problem, path: YamlPath, entryPart?: "key"): void {
    this.problems.push({ ...problem, ...this.locate(path, entryPart) });
  }

  /** Looks up `name` in `declarations`, and adds a problem if it is missing. */
  resolveName<T>(
    category: keyof typeof UNKNOWN_NAME_ERRORS,
    name: string,
    declarations: ReadonlyMap<string, T>,
    path: YamlPath,
    entryPart?: "key",
  ): T | undefined {
    if (!declarations.has(name)) {
      const { code, noun } = UNKNOWN_NAME_ERRORS[category];
      const message = `There is no ${noun} named ${name}.`;
      this.add({ code, message, fix: suggestName(name, declarations.keys()) }, path, entryPart);
    }
    return declarations.get(name);
  }

  /** Checks the `input` and `output` types of the declaration at `path`. */
  checkSignature(
    { input, output }: { readonly input: Fields; readonly output?: Type },
    kinds: ReadonlyMap<string, unknown>,
    path: YamlPath,
  ): void {
    this.problems.push(...checkFields(input, kinds, [...path, "input"], this.locate));
    if (output) this.problems.push(...checkType(output, kinds, [...path, "output"], this.locate));
  }
}
