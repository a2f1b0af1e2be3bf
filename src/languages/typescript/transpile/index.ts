import { originalPositionFor, TraceMap, type EncodedSourceMap } from "@jridgewell/trace-mapping";
import { parse, type Comment, type Program } from "acorn";
import { simple } from "acorn-walk";
import { transform, type Options } from "sucrase";
import { isStackOverflow, Halt, type SourceLocation } from "../../../kernel-sim";

/**
 * The names of `require` and `exports` in a module body, so that user code can use the usual names.
 */
export const REQUIRE_ALIAS = "$module";
export const EXPORTS_ALIAS = "$export";

// Sucrase emits `require` and `exports` itself, so the user's occurrences are escaped with
// look-alike characters during the transform. Every substitution preserves length, so the source
// map stays valid.
const ESCAPED_NAMES: Readonly<Record<string, string>> = { require: "requirꬲ", exports: "exportꞩ" };
const OUTPUT_NAMES: Readonly<Record<string, string>> = {
  require: REQUIRE_ALIAS,
  exports: EXPORTS_ALIAS,
  requirꬲ: "require",
  exportꞩ: "exports",
};

const TRANSFORM_OPTIONS: Options = {
  transforms: ["typescript", "imports"],
  disableESTransforms: true,
};

/** A user file compiled to a function body, with line numbers preserved. */
export class GuestModule {
  readonly file: string;
  readonly code: string;
  /** The syntax tree of `code`. It is shared, so it must not be mutated. */
  readonly ast: Program;
  readonly comments: readonly Comment[];
  /** Maps each import specifier to its line number. */
  readonly imports: ReadonlyMap<string, number>;
  readonly #source: string;
  #sourceMap: TraceMap | undefined;

  /** @throws {Halt} `invalid` if `source` has a syntax error or nests too deeply. */
  constructor(file: string, source: string) {
    this.file = file;
    this.#source = source.replace(/require|exports/g, (name) => ESCAPED_NAMES[name]!);
    this.code = this.#stripTypes().replace(/requir[eꬲ]|export[sꞩ]/g, (name) => OUTPUT_NAMES[name]!);
    const comments: Comment[] = [];
    this.ast = this.#parseCode(comments);
    this.comments = comments;
    this.imports = this.#findImports();
  }

  /** Maps a position in `code` to the user's source. */
  getOriginalLocation(line: number, column: number): SourceLocation {
    const { file } = this;
    if (!this.#sourceMap) {
      const options = {
        ...TRANSFORM_OPTIONS,
        filePath: file,
        sourceMapOptions: { compiledFilename: file },
      };
      this.#sourceMap = new TraceMap(
        transform(this.#source, options).sourceMap as EncodedSourceMap,
      );
    }
    const originalPosition = originalPositionFor(this.#sourceMap, {
      line,
      column: Math.max(0, column - 1),
    });
    return { file, line, column: (originalPosition.column ?? 0) + 1 };
  }

  #stripTypes(): string {
    try {
      return transform(this.#source, TRANSFORM_OPTIONS).code;
    } catch (error) {
      if (isStackOverflow(error)) throw createNestingError(this.file);
      const { message, loc } = error as ParseError;
      throw createSyntaxError(removePositionSuffix(message), { file: this.file, ...loc });
    }
  }

  #parseCode(onComment: Comment[]): Program {
    try {
      return parse(this.code, {
        ecmaVersion: "latest",
        locations: true,
        preserveParens: true,
        onComment,
      });
    } catch (error) {
      const { message, loc } = error as ParseError;
      if (isStackOverflow(error) || message.startsWith("Not enough stack space"))
        throw createNestingError(this.file);
      const location = loc
        ? this.getOriginalLocation(loc.line, loc.column + 1)
        : { file: this.file };
      throw createSyntaxError(removePositionSuffix(message), location);
    }
  }

  /** Every import, static or dynamic, has been compiled to a call of `REQUIRE_ALIAS`. */
  #findImports(): Map<string, number> {
    const linesBySpecifier = new Map<string, number>();
    try {
      simple(this.ast, {
        CallExpression({ callee, arguments: [specifier], loc }) {
          const isRequire = callee.type === "Identifier" && callee.name === REQUIRE_ALIAS;
          if (isRequire && specifier?.type === "Literal" && typeof specifier.value === "string")
            linesBySpecifier.set(specifier.value, loc!.start.line);
        },
      });
    } catch (error) {
      throw isStackOverflow(error) ? createNestingError(this.file) : error;
    }
    return linesBySpecifier;
  }
}

/** An error of Sucrase or Acorn. Its message ends with " (LINE:COLUMN)". */
interface ParseError extends Error {
  readonly loc?: { readonly line: number; readonly column: number };
}

function removePositionSuffix(message: string): string {
  return message.replace(/ \(\d+:\d+\)$/, "");
}

export function createSyntaxError(message: string, location: SourceLocation): Halt {
  return new Halt("invalid", { code: "syntax-error", message, ...location });
}

export function createNestingError(file: string): Halt {
  return createSyntaxError("The code nests too deeply to compile.", { file });
}
