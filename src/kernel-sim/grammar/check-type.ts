import { compileMatcher } from "../expression";
import { Halt, suggestName, type Problem } from "../problem";
import { conformValue } from "../schema/conform";
import type { Fields, Type } from "../schema/type";
import type { SourceLocator, YamlPath } from "./locate";

/** Yields `type` and every type nested in it, each with its path in the file. */
export function* walkType(type: Type, path: YamlPath = []): Generator<[Type, YamlPath]> {
  yield [type, path];
  if (type.type === "list") yield* walkType(type.of, [...path, "list"]);
  if (type.type !== "props") return;
  for (const [name, nestedType] of type.props)
    yield* walkType(nestedType, [...path, "props", name]);
}

/** Checks the parts of the type at `path` that the schema cannot: refs, patterns and defaults. */
export function checkType(
  type: Type,
  kinds: ReadonlyMap<string, unknown>,
  path: YamlPath,
  locate: SourceLocator,
): Problem[] {
  const problems: Problem[] = [];
  for (const [nestedType, nestedPath] of walkType(type, path)) {
    if (nestedType.type === "ref" && !kinds.has(nestedType.kind)) {
      problems.push({
        code: "unknown-kind",
        message: `There is no kind ${nestedType.kind}.`,
        fix: suggestName(nestedType.kind, kinds.keys()),
        ...locate([...nestedPath, "ref"]),
      });
    }
    const collectProblems = (key: string, runCheck: () => unknown): void => {
      try {
        runCheck();
      } catch (error) {
        if (!(error instanceof Halt)) throw error;
        problems.push(...error.withLocation(locate([...nestedPath, key])).problems);
      }
    };
    const pattern = nestedType.type === "string" ? nestedType.pattern : undefined;
    if (pattern !== undefined) collectProblems("pattern", () => compileMatcher(pattern));
    if (nestedType.default !== undefined && problems.length === 0) {
      collectProblems("default", () =>
        conformValue(nestedType, undefined, { subject: "The default", outcome: "invalid" }),
      );
    }
  }
  return problems;
}

export function checkFields(
  fields: Fields,
  kinds: ReadonlyMap<string, unknown>,
  path: YamlPath,
  locate: SourceLocator,
): Problem[] {
  return [...fields].flatMap(([name, type]) => checkType(type, kinds, [...path, name], locate));
}
