import type ts from "typescript";
import { suggestName, type Problem, type Result } from "../../../kernel-sim";
import { ABSENT_GLOBALS } from "../absent-names";
import type { Compilation } from "../checker/compilation";
import {
  formatDiagnosticMessage,
  createTooDeepProblem,
  getNodeLocation,
  collectFileProblems,
  UNKNOWN_NAME,
  UNKNOWN_PROPERTY_PATTERN,
} from "../checker/diagnostics";
import type { TypeScript } from "../compiler-options";
import {
  getBlockPath,
  getCompletionPrefix,
  type CheckedBlock,
  type BlockModule,
  type BlockRequest,
  type BlockCompletions,
} from "./block";
import {
  collectBlockDeclarations,
  toSourceExcerpt,
  findLastExpression,
  collectIdentifiers,
  findModuleStatements,
  parseBlock,
} from "./block-syntax";
import { OWNER_SUFFIX, SHELL_MODULE } from "./shell-scope";

const MAX_COMPLETIONS = 200;
const MAX_PROBLEMS = 20;

/** Type-checks shell blocks. It holds no session state, so one worker can serve many sessions. */
export class BlockChecker {
  readonly #ts: TypeScript;
  readonly #compilation: Compilation;

  constructor(ts: TypeScript, compilation: Compilation) {
    this.#ts = ts;
    this.#compilation = compilation;
  }

  check(request: BlockRequest): Result<CheckedBlock> {
    return this.#compileBlock(request, (block) => block);
  }

  getResultType(request: BlockRequest): Result<string> {
    const { NoTruncation, InTypeAlias, UseAliasDefinedOutsideCurrentScope } =
      this.#ts.TypeFormatFlags;
    return this.#compileBlock(request, (_, checker, result) => {
      const type = result ? checker.getTypeAtLocation(result) : checker.getVoidType();
      const formatFlags = NoTruncation | InTypeAlias | UseAliasDefinedOutsideCurrentScope;
      return checker.typeToString(type, undefined, formatFlags);
    });
  }

  complete(request: BlockRequest): BlockCompletions {
    const { source, number, bindings } = request;
    const prefix = getCompletionPrefix(source);
    const sourceFile = parseBlock(this.#ts, getBlockPath(number), source);
    const candidateNames = [...request.scope.names, ...bindings.keys()].filter((name) =>
      name.startsWith(prefix),
    );
    const linkResult = this.#linkModule(request, sourceFile, [
      ...collectIdentifiers(this.#ts, sourceFile),
      ...candidateNames,
    ]);
    // The imports go first: the source is incomplete, so any text after it would parse as its
    // continuation.
    const text = `${linkResult.imports.join(" ")}\n${source}`;
    this.#loadProgram(request, { ...linkResult.module, text });
    const completionInfo = this.#compilation.service.getCompletionsAtPosition(
      getBlockPath(number),
      text.length,
      {},
    );
    const names = (completionInfo?.entries ?? [])
      .filter(
        ({ name, kind }) => name.startsWith(prefix) && kind !== this.#ts.ScriptElementKind.warning,
      )
      .toSorted((a, b) => a.sortText.localeCompare(b.sortText))
      .map(({ name }) => name);
    return { typed: prefix, names: [...new Set(names)].slice(0, MAX_COMPLETIONS) };
  }

  #compileBlock<T>(
    request: BlockRequest,
    buildResult: (
      block: CheckedBlock,
      checker: ts.TypeChecker,
      result: ts.Expression | undefined,
    ) => T,
  ): Result<T> {
    const ts = this.#ts;
    const path = getBlockPath(request.number);
    const createInvalidResult = (problems: readonly Problem[]): Result<T> => ({
      outcome: "invalid",
      errors: problems
        .slice(0, MAX_PROBLEMS)
        .map((problem) => ({ ...problem, file: `block ${request.number}` })),
    });
    try {
      const sourceFile = parseBlock(ts, path, request.source);
      const moduleSyntaxProblems = findModuleStatements(ts, sourceFile).map(
        createModuleSyntaxProblem,
      );
      if (moduleSyntaxProblems.length > 0) return createInvalidResult(moduleSyntaxProblems);

      const identifiers = collectIdentifiers(ts, sourceFile);
      const { module, declared: declarations } = this.#linkModule(request, sourceFile, identifiers);
      const program = this.#loadProgram(request, module);
      const file = program.getSourceFile(path)!;
      const problems = collectFileProblems(ts, program, file, (diagnostic, text) =>
        toNotInScopeProblems(formatDiagnosticMessage(ts, diagnostic), text, request.scope.names),
      );
      if (problems.length > 0)
        return createInvalidResult(clampProblemsToSource(problems, sourceFile));

      const sourceStatements = file.statements.filter(
        (statement) => statement.getStart() < sourceFile.end,
      );
      const result = findLastExpression(ts, sourceStatements);
      const statementsExcerpt = {
        text: sourceFile.text.slice(0, result?.getStart()),
        line: 1,
        column: 1,
      };
      const block = {
        number: module.number,
        text: module.text,
        declarations,
        identifiers,
        statements: statementsExcerpt,
        result: result && toSourceExcerpt(result),
      };
      return { outcome: "ok", value: buildResult(block, program.getTypeChecker(), result) };
    } catch (error) {
      if (error instanceof RangeError) return createInvalidResult([createTooDeepProblem(path)]);
      throw error;
    }
  }

  /** Appends the imports after the source, so that its line numbers do not change. */
  #linkModule(
    { number, scope, bindings }: BlockRequest,
    sourceFile: ts.SourceFile,
    identifiers: readonly string[],
  ) {
    const declarations = collectBlockDeclarations(this.#ts, sourceFile);
    const declaredNames = new Set(declarations.map(({ name }) => name));
    const freeNames = new Set(identifiers.filter((name) => !declaredNames.has(name)));
    const scopeImports = scope.names.filter((name) => freeNames.has(name) && !bindings.has(name));
    const importStatements = [`import { ${scopeImports.join(", ")} } from "${SHELL_MODULE}";`];
    const importedModules = new Set<BlockModule>();
    for (const name of freeNames) {
      const binding = bindings.get(name);
      if (binding === undefined) continue;
      importedModules.add(binding.module);
      const modulePath = JSON.stringify(`../${getBlockPath(binding.module.number)}`);
      importStatements.push(
        binding.assignable
          ? `declare let ${name}: typeof import(${modulePath}).${name};`
          : `import { ${name} } from ${modulePath};`,
      );
    }
    const exportSpecifiers = declarations.map(({ name, form }) =>
      form === "type" ? `type ${name}` : name,
    );
    const text = `${sourceFile.text}\n;${importStatements.join(" ")} export { ${exportSpecifiers.join(", ")} };`;
    return {
      declared: declarations,
      imports: importStatements,
      module: { number, text, imports: [...importedModules] },
    };
  }

  #loadProgram({ scope }: BlockRequest, module: BlockModule): ts.Program {
    const reachableModules = new Set([module]);
    for (const { imports } of reachableModules)
      for (const dependency of imports) reachableModules.add(dependency);
    return this.#compilation.load([
      ["shell.d.ts", scope.declarations],
      ...[...reachableModules].map(({ number, text }) => [getBlockPath(number), text] as const),
    ]);
  }
}

function createModuleSyntaxProblem(statement: ts.Statement): Problem {
  return {
    code: "unsupported-syntax",
    message: "A block cannot contain `import`, `export` or `declare` statements.",
    fix: "Remove the keyword or statement. All commands are already in scope, and bindings persist across blocks.",
    ...getNodeLocation(statement),
  };
}

/** Gives the same message whether `name` is hidden from the principal or does not exist. */
function toNotInScopeProblems(
  message: string,
  name: string,
  scopeNames: readonly string[],
): Problem[] | undefined {
  const ownerName = new RegExp(`'(\\w+)${OWNER_SUFFIX}'`).exec(message)?.[1];
  const isUnknown = ownerName ? UNKNOWN_PROPERTY_PATTERN.test(message) : UNKNOWN_NAME.test(message);
  if (!isUnknown || ABSENT_GLOBALS.has(name)) return undefined;
  const suggestedName = /Did you mean '(.+)'\?/.exec(message)?.[1];
  const hint = suggestedName
    ? `Did you mean ${suggestedName}?`
    : ownerName
      ? ""
      : suggestName(name, scopeNames);
  return [
    {
      code: "not-in-scope",
      message: `${ownerName ? `${ownerName}.${name}` : name} is not among your exports${ownerName ? "" : " or bindings"}.`,
      fix: hint.endsWith("?") ? hint : "List the commands to see the names in scope.",
    },
  ];
}

/**
 * Incomplete source causes errors in the appended imports. Reports those as one problem at the end
 * of the source.
 */
function clampProblemsToSource(problems: readonly Problem[], sourceFile: ts.SourceFile): Problem[] {
  const { line, character } = sourceFile.getLineAndCharacterOfPosition(sourceFile.end);
  const sourceProblems = problems.filter((problem) => (problem.line ?? 0) <= line + 1);
  const message = "Unexpected end of block.";
  return sourceProblems.length > 0
    ? sourceProblems
    : [{ code: "syntax-error", message, line: line + 1, column: character + 1 }];
}
