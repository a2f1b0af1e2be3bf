import {
  isAlias,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type ParsedNode,
  type YAMLError,
} from "yaml";
import {
  Halt,
  MAX_NESTING,
  formatValueForError,
  type Json,
  type SourceLocation,
  type Problem,
} from "../../kernel-sim";
import { parseYaml, type SourceLocator } from "../../kernel-sim/grammar";
import { createLocator } from "./locator";

export const MAX_YAML_LENGTH = 4_000_000;
/** Maximum number of values that alias expansion may add to one file. */
const MAX_ALIASED_VALUES = 100_000;

export interface YamlFile {
  /** JSON values only; `undefined` if there are problems. An empty file is `null`. */
  readonly data: Json | undefined;
  readonly locate: SourceLocator;
  readonly problems: readonly Problem[];
}

const YAML_OPTIONS = {
  schema: "core",
  resolveKnownTags: false,
  stringKeys: true,
  // The library's check takes quadratic time, so `toData` checks for duplicates instead.
  uniqueKeys: false,
} as const;

/** Reads YAML 1.2 within fixed bounds of size, nesting and aliases. It never throws. */
export function readYaml(file: string, text: string): YamlFile {
  if (text.length > MAX_YAML_LENGTH) {
    const location = { file, line: 1, column: 1 };
    const problem = {
      code: "file-too-large",
      message: `${file} has more than ${MAX_YAML_LENGTH} characters.`,
      fix: "Move objects to data files.",
    };
    return { data: undefined, locate: () => location, problems: [{ ...problem, ...location }] };
  }
  const lineCounter = new LineCounter();
  const document = parseYaml(text, { ...YAML_OPTIONS, lineCounter });
  const getLocation = (startOffset: number, endOffset?: number): SourceLocation => {
    const { line, col: column } = lineCounter.linePos(startOffset);
    if (endOffset === undefined) return { file, line, column };
    const endPosition = lineCounter.linePos(endOffset);
    return { file, line, column, endLine: endPosition.line, endColumn: endPosition.col };
  };
  const locate = createLocator(document.contents, text, getLocation);

  // Report only the first error: later ones are usually caused by it.
  const error = document.errors[0] ?? document.warnings[0];
  if (error !== undefined) {
    return {
      data: undefined,
      locate,
      problems: [{ ...toYamlProblem(error), ...getLocation(...error.pos) }],
    };
  }
  try {
    return { data: toData(document.contents, getLocation), locate, problems: [] };
  } catch (halt) {
    if (halt instanceof Halt) return { data: undefined, locate, problems: halt.problems };
    throw halt;
  }
}

function toYamlProblem({ code, message }: YAMLError): Problem {
  if (code === "RESOURCE_EXHAUSTION") return TOO_DEEP_PROBLEM;
  if (code === "MULTIPLE_DOCS") {
    return {
      code: "yaml-syntax",
      message: "The file contains more than one YAML document.",
      fix: "Remove the ---.",
    };
  }
  const fix =
    code === "TAB_AS_INDENT"
      ? "Indent with spaces."
      : 'Check the indentation, and put quotes around text that starts with ! * & or contains ": ".';
  return { code: "yaml-syntax", message: `This is not valid YAML: ${message}.`, fix };
}

const TOO_DEEP_PROBLEM: Problem = {
  code: "too-deep",
  message: `Lists and mappings nest more than ${MAX_NESTING} deep.`,
  fix: "Flatten them.",
};

// The next three are valid YAML, but never what the author intended.
const NEGATION_AS_TAG_PROBLEM: Problem = {
  code: "yaml-syntax",
  message: "YAML parses the leading ! as a tag, and would drop it.",
  fix: "Put quotes around the whole text, ! included.",
};

const MERGE_KEY_PROBLEM: Problem = {
  code: "yaml-syntax",
  message: "YAML 1.2 does not support the << merge key.",
  fix: "Write each key explicitly, or use a separate alias for each value.",
};

function createKeyWithoutValueProblem(name: string): Problem {
  return {
    code: "yaml-syntax",
    message: `YAML reads ${formatValueForError(name)} as a key with no value.`,
    fix: "Inside { }, put quotes around text that contains a comma. A key needs a colon and a space after it.",
  };
}

function toData(
  rootNode: ParsedNode | null,
  getLocation: (startOffset: number, endOffset: number) => SourceLocation,
): Json {
  const nodesByAnchor = new Map<string, ParsedNode>();
  const targetsByAlias = new Map<ParsedNode, ParsedNode | undefined>();
  let aliasedValueCount = 0;
  const throwAtNode = (node: ParsedNode, problem: Problem): never => {
    throw new Halt("invalid", { ...problem, ...getLocation(node.range[0], node.range[1]) });
  };

  const convertNode = (node: ParsedNode | null, depth: number, aliasNode?: ParsedNode): Json => {
    if (node === null) return null;
    if (depth > MAX_NESTING) throwAtNode(aliasNode ?? node, TOO_DEEP_PROBLEM);
    if (aliasNode && ++aliasedValueCount > MAX_ALIASED_VALUES) {
      throwAtNode(aliasNode, {
        code: "too-many-aliases",
        message: `Aliases add more than ${MAX_ALIASED_VALUES} values to this file.`,
        fix: "Use fewer aliases inside aliases.",
      });
    }
    if (isAlias(node)) {
      if (!targetsByAlias.has(node)) targetsByAlias.set(node, nodesByAnchor.get(node.source));
      const target =
        targetsByAlias.get(node) ??
        throwAtNode(node, {
          code: "yaml-syntax",
          message: `YAML reads *${node.source} as an alias, and there is no such anchor.`,
          fix: `Put it in quotes: "*${node.source}".`,
        });
      return convertNode(target, depth, aliasNode ?? node);
    }
    if (node.tag === "!") throwAtNode(node, NEGATION_AS_TAG_PROBLEM);
    if (node.anchor && !aliasNode) nodesByAnchor.set(node.anchor, node);
    if (isSeq(node)) return node.items.map((item) => convertNode(item, depth + 1, aliasNode));
    if (isMap(node)) {
      const entries = new Map<string, Json>();
      for (const { key, value } of node.items) {
        const name = isScalar(key) ? String(key.value) : "";
        if (entries.has(name)) {
          throwAtNode(key, {
            code: "duplicate-key",
            message: `Duplicate key ${name}.`,
            fix: "Keep one.",
          });
        }
        if (node.flow && value === null) throwAtNode(key, createKeyWithoutValueProblem(name));
        if (name === "<<" && isScalar(key) && key.type === "PLAIN")
          throwAtNode(key, MERGE_KEY_PROBLEM);
        entries.set(name, convertNode(value, depth + 1, aliasNode));
      }
      return Object.fromEntries(entries);
    }
    if (typeof node.value === "number" && !isExactNumber(node.value, node.source)) {
      throwAtNode(node, {
        code: "bad-value",
        message: `${node.source} cannot be represented exactly as a number.`,
        fix: "Put it in quotes to keep it as text.",
      });
    }
    return node.value as Json;
  };
  return convertNode(rootNode, 0);
}

function isExactNumber(value: number, source: string): boolean {
  return /^[-+]?\d+$/.test(source) ? Number.isSafeInteger(value) : Number.isFinite(value);
}
