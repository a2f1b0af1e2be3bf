import { BLOCK_FILE, isList, isObject, type Json, type Problem } from "../../kernel-sim";
import {
  SDK_MODULE,
  type CheckedBlock,
  type SourceExcerpt,
  type ShellScope,
} from "../../languages/typescript";
import type { ShellBinding } from "./bindings";
import CAPTURE_SCRIPT from "./capture.ts?script";

export interface BlockEnvironment {
  /**
   * The earlier bindings that the block can reach, oldest first. `ownBindings` are those that it
   * declares.
   */
  readonly earlierBindings: readonly ShellBinding[];
  readonly ownBindings: readonly ShellBinding[];
  /** The maximum total length of the captured values' sources, in characters. */
  readonly maxCaptureLength: number;
}

/**
 * Compiles a block to a self-contained module, so that its record replays without the session. Each
 * earlier block that it reaches becomes an enclosing scope, which preserves lexical binding. The
 * Function returns `{ result, captured }`.
 */
export class BlockProgram {
  /** The bindings whose sources are returned in `captured`, in order. */
  readonly #capturedBindings: ShellBinding[] = [];
  readonly #lines: string[] = [];
  /** Maps each generated line of user code to its block and line. */
  readonly #origins = new Map<number, { file: string; line: number }>();

  constructor(
    block: CheckedBlock,
    scope: ShellScope,
    { earlierBindings, ownBindings, maxCaptureLength }: BlockEnvironment,
  ) {
    const codeDeclarations = earlierBindings.flatMap(({ declaration }) =>
      declaration.form === "code" ? [declaration] : [],
    );
    const referencedIdentifiers = new Set(
      [block, ...codeDeclarations].flatMap((fragment) => fragment.identifiers),
    );
    const hasCaptures = [...earlierBindings, ...ownBindings].some(
      ({ declaration }) => declaration.form === "value",
    );

    this.#emitLines(`import * as $sdk from "${SDK_MODULE}";`);
    if (hasCaptures)
      this.#emitLines(`const $capture = (() => { ${CAPTURE_SCRIPT}; return exported; })();`);
    this.#emitLines("export default async function ($input, $caps) {", "const $values = [];");
    for (const [name, value] of scope.values) {
      if (referencedIdentifiers.has(name)) this.#emitLines(`const ${name} = ${value};`);
    }
    const blockNumbers = [...new Set(earlierBindings.map(({ module }) => module.number))];
    for (const blockNumber of blockNumbers) {
      this.#emitBlockScope(earlierBindings.filter(({ module }) => module.number === blockNumber));
    }

    // A separate function, so that a `var` can shadow an earlier `const`.
    this.#emitLines("const $result = await (async () => {");
    this.#emitCaptures(ownBindings);
    this.#emitExcerpt(block.statements, block.number);
    if (block.result) {
      this.#emitLines(";return (");
      this.#emitExcerpt(block.result, block.number);
      this.#emitLines(");");
    }
    this.#emitLines("})();");
    this.#emitLines(
      `return { result: $result${hasCaptures ? `, captured: $capture($values, ${maxCaptureLength})` : ""} };`,
    );
    this.#emitLines("}".repeat(blockNumbers.length + 1));
  }

  get source(): string {
    return this.#lines.join("\n");
  }

  /**
   * Parses the Function's return value. The source of a value that could not be captured is `null`.
   */
  parseReturnValue(returnValue: Json): {
    result?: Json;
    capturedSources: Map<ShellBinding, string | null>;
  } {
    const { result, captured: capturedValues } = isObject(returnValue) ? returnValue : {};
    const sourceEntries = this.#capturedBindings.map((binding, index) => {
      const text = isList(capturedValues) ? capturedValues[index] : null;
      return [binding, typeof text === "string" ? text : null] as const;
    });
    return { result, capturedSources: new Map(sourceEntries) };
  }

  /** Maps problem locations from the generated module to the blocks as they were typed. */
  mapProblemLocations(problems: readonly Problem[] = []): Problem[] {
    return problems.map((problem) => {
      const message = problem.message.replace(/^result\.result/, "result");
      if (problem.file !== BLOCK_FILE) return { ...problem, message };
      const { code, fix, field, line = 0, column } = problem;
      const origin = this.#origins.get(line);
      return { code, message, fix, field, ...(origin && { ...origin, column }) };
    });
  }

  #emitBlockScope(bindings: readonly ShellBinding[]): void {
    this.#emitLines("{");
    for (const { declaration, capturedSource } of bindings) {
      if (declaration.form === "value")
        this.#emitLines(`let ${declaration.name} = ${capturedSource};`);
    }
    const excerpts = bindings.flatMap(({ declaration, module }) =>
      declaration.form === "code" ? [{ ...declaration.code, number: module.number }] : [],
    );
    excerpts.sort((a, b) => a.line - b.line || a.column - b.column);
    for (const excerpt of excerpts) this.#emitExcerpt(excerpt, excerpt.number);
    this.#emitCaptures(bindings);
  }

  #emitCaptures(bindings: readonly ShellBinding[]): void {
    for (const binding of bindings.filter(({ declaration }) => declaration.form === "value")) {
      this.#capturedBindings.push(binding);
      this.#emitLines(`$values.push(() => ${binding.declaration.name});`);
    }
  }

  #emitExcerpt({ text, line, column }: SourceExcerpt, blockNumber: number): void {
    const firstLine = this.#lines.length + 1;
    this.#emitLines(" ".repeat(column - 1) + text);
    for (let outputLine = firstLine; outputLine <= this.#lines.length; outputLine++) {
      this.#origins.set(outputLine, {
        file: `block ${blockNumber}`,
        line: line + outputLine - firstLine,
      });
    }
  }

  #emitLines(...lineTexts: string[]): void {
    for (const line of lineTexts.flatMap((text) => text.split("\n"))) this.#lines.push(line);
  }
}
