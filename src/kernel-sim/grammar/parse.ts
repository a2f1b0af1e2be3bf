import * as z from "zod";
import { formatValueForError, type Json } from "../json";
import { suggestName, type Problem } from "../problem";
import type { SourceLocator, YamlPath } from "./locate";

const MAX_PROBLEMS = 100;

type ZodIssue = z.core.$ZodIssue;

export type SchemaParseResult<T> =
  | { readonly value: T; readonly problems: readonly [] }
  | { readonly value?: undefined; readonly problems: readonly Problem[] };

/**
 * Validates `rawValue`, which is at `basePath` in its file, and converts each issue to a located
 * Problem.
 */
export function parseWithSchema<T>(
  schema: z.ZodType<T>,
  rawValue: unknown,
  locate: SourceLocator,
  basePath: YamlPath = [],
): SchemaParseResult<T> {
  try {
    const result = schema.safeParse(rawValue, { reportInput: true, error: listKnownKeys });
    if (result.success) return { value: result.data, problems: [] };
    return {
      problems: convertIssuesToProblems(result.error.issues, basePath, locate).slice(
        0,
        MAX_PROBLEMS,
      ),
    };
  } catch (error) {
    // zod spreads its issues as call arguments, which overflows the stack at about 100,000.
    if (!(error instanceof RangeError)) throw error;
    const message = `${describePath(basePath)} has too many errors to list.`;
    return { problems: [{ code: "too-many-problems", message, ...locate(basePath) }] };
  }
}

/**
 * A finalized issue has no reference to its schema, so the allowed keys are passed in its message.
 */
function listKnownKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== "unrecognized_keys" || !(issue.inst instanceof z.ZodObject)) return undefined;
  return Object.keys(issue.inst.shape).join(" ");
}

const TYPE_LABELS = new Map([
  ["string", "a string"],
  ["number", "a number"],
  ["int", "an integer"],
  ["boolean", "true or false"],
  ["array", "a list"],
  ["object", "a mapping"],
  ["record", "a mapping"],
  ["null", "null"],
]);

function convertIssuesToProblems(
  issues: readonly ZodIssue[],
  basePath: YamlPath,
  locate: SourceLocator,
): Problem[] {
  return issues.slice(0, MAX_PROBLEMS).flatMap((issue): Problem[] => {
    const path = [...basePath, ...(issue.path as YamlPath)];
    const pathLabel = describePath(path);
    const actualText = formatValueForError(issue.input as Json | undefined, 40);
    const createValueProblems = (expected: string, fix?: string): Problem[] => {
      const problem =
        issue.input === undefined
          ? { code: "missing-key", message: `${pathLabel} is missing.`, fix: `Add ${path.at(-1)}.` }
          : {
              code: "bad-value",
              message: `${pathLabel} must be ${expected}, not ${actualText}.`,
              fix,
            };
      return [{ ...problem, ...locate(path) }];
    };
    const createTypeProblems = (typeNames: readonly string[]): Problem[] => {
      const expected = [
        ...new Set(typeNames.map((typeName) => TYPE_LABELS.get(typeName) ?? typeName)),
      ].join(" or ");
      const needsQuotes = typeNames.includes("string") && typeof issue.input !== "object";
      return createValueProblems(expected, needsQuotes ? "Put it in quotes." : undefined);
    };

    switch (issue.code) {
      case "custom":
        return [
          {
            code: "bad-value",
            message: issue.message,
            ...issue.params?.problem,
            ...locate(path, issue.params?.part),
          },
        ];
      case "unrecognized_keys":
        return issue.keys.slice(0, MAX_PROBLEMS).map((key) => ({
          code: "unknown-key",
          message: `${pathLabel} has no key "${key}".`,
          fix: suggestName(key, issue.message.split(" ")),
          ...locate([...path, key], "key"),
        }));
      case "invalid_union": {
        const [closestBranch] = issue.errors
          .filter(matchesBranchType)
          .toSorted(compareByUnknownKeyCount);
        if (closestBranch !== undefined)
          return convertIssuesToProblems(closestBranch, path, locate);
        return createTypeProblems(
          issue.errors
            .flat()
            .flatMap((branchIssue) => ("expected" in branchIssue ? branchIssue.expected : [])),
        );
      }
      case "invalid_type":
        return createTypeProblems([issue.expected]);
      case "invalid_value": {
        const allowedValues = issue.values.map(String);
        const fix =
          typeof issue.input === "string" ? suggestName(issue.input, allowedValues) : undefined;
        return createValueProblems(
          allowedValues.length > 6 ? "a known name" : allowedValues.join(" or "),
          fix,
        );
      }
      case "too_small":
        if (issue.origin === "array")
          return createValueProblems(`a list of ${issue.minimum} or more`);
        if (issue.origin === "string") return createValueProblems("a non-empty string");
        return createValueProblems(
          `${issue.inclusive ? "at least" : "more than"} ${issue.minimum}`,
        );
      case "too_big":
        return createValueProblems(
          `at most ${issue.maximum}${issue.origin === "array" ? " items" : ""}`,
        );
      default:
        return [{ code: "bad-value", message: `${pathLabel}: ${issue.message}.`, ...locate(path) }];
    }
  });
}

function describePath(path: YamlPath): string {
  const lastSegment = path.at(-1);
  if (lastSegment === undefined) return "The file";
  return typeof lastSegment === "string"
    ? lastSegment
    : `Item ${lastSegment + 1} of ${path.at(-2) ?? "the file"}`;
}

/** Whether the value has the basic type of a union's branch: string, list or mapping. */
function matchesBranchType(issues: readonly ZodIssue[]): boolean {
  const isTypeIssue = (issue: ZodIssue): boolean =>
    issue.code === "invalid_union"
      ? !issue.errors.some(matchesBranchType)
      : issue.code === "invalid_type";
  return !issues.some((issue) => issue.path.length === 0 && isTypeIssue(issue));
}

function compareByUnknownKeyCount(a: readonly ZodIssue[], b: readonly ZodIssue[]): number {
  const countUnknownKeys = (issues: readonly ZodIssue[]): number =>
    issues.flatMap((issue) =>
      issue.code === "unrecognized_keys" && issue.path.length === 0 ? issue.keys : [],
    ).length;
  return countUnknownKeys(a) - countUnknownKeys(b) || a.length - b.length;
}
