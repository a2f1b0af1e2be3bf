import type ts from "typescript";
import type { Problem } from "../../../kernel-sim";
import type { TypeScript } from "../compiler-options";
import type { ProjectFunction, TypeCheckResult } from "../../language";
import { ACT_METHODS, SDK_MODULE } from "../sdk/generate-sdk";
import { walkDescendants } from "./compilation";
import { formatDiagnosticMessage, getNodeLocation, collectFileProblems } from "./diagnostics";
import { describeReturnMismatch } from "./return-mismatch";
import { getTokenCapabilities, findTokenUses, type TokenUse } from "./token-uses";

/** Builds a module that compiles only if the Function's default export matches its declaration. */
export function buildSignatureCheckModule({
  name,
  file,
}: ProjectFunction): [path: string, text: string] {
  const text = `import actual from ${JSON.stringify(`./${file}`)};
    export const declared: import("${SDK_MODULE}").Fn<${JSON.stringify(name)}> = actual;`;
  return [`signature-check-${name}.ts`, text];
}

export function checkFunction(
  ts: TypeScript,
  program: ts.Program,
  projectFunction: ProjectFunction,
  paths: readonly string[],
): TypeCheckResult {
  const entryFile = program.getSourceFile(projectFunction.file);
  if (entryFile === undefined) {
    const message = `Function ${projectFunction.name} is declared, but its file ${projectFunction.file} does not exist.`;
    const fix = "Create the file, or remove the declaration.";
    return {
      problems: [{ code: "missing-file", message, fix, file: projectFunction.file }],
      unusedCaps: [],
    };
  }
  const checker = program.getTypeChecker();
  const problems: Problem[] = [];
  const usedCapabilities = new Set<string>();
  for (const file of paths.flatMap((path) => program.getSourceFile(path) ?? [])) {
    const tokenUses = new Map<number | undefined, TokenUse>();
    for (const tokenUse of findTokenUses(ts, checker, file)) {
      tokenUses.set(tokenUse.start, tokenUse);
      for (const capability of tokenUse.requiredCapabilities) usedCapabilities.add(capability);
    }
    const translateDiagnostic = ({ start }: ts.Diagnostic): Problem[] | undefined =>
      findMissingCapabilities(projectFunction, tokenUses.get(start)) ??
      describeReturnMismatch(ts, checker, projectFunction, file, start);
    problems.push(...collectFileProblems(ts, program, file, translateDiagnostic));
  }
  if (projectFunction.pure)
    problems.push(...findPurityViolations(ts, checker, projectFunction, entryFile));
  if (problems.length === 0)
    problems.push(...findSignatureMismatches(ts, program, projectFunction, entryFile));
  // Code with other errors may be incomplete, so no capability is reported as unused.
  const candidateCapabilities = problems.some((problem) => problem.capability === undefined)
    ? []
    : projectFunction.caps;
  return {
    problems,
    unusedCaps: candidateCapabilities.filter((capability) => !usedCapabilities.has(capability)),
  };
}

/**
 * Searches only the entry file, as a shared module may contain helpers that the Function never
 * calls.
 */
function findPurityViolations(
  ts: TypeScript,
  checker: ts.TypeChecker,
  projectFunction: ProjectFunction,
  file: ts.SourceFile,
): Problem[] {
  return [...walkDescendants(file)]
    .filter(ts.isPropertyAccessExpression)
    .filter(({ name }) => ACT_METHODS.some((method) => method.name === name.text))
    .filter(({ expression }) => checker.getTypeAtLocation(expression).symbol?.name === "Sys")
    .map((node) => ({
      code: "not-pure",
      message: `${projectFunction.name} is declared pure, so it cannot call sys.${node.name.text}().`,
      fix: "Pass the value as an input, or remove `pure: true`.",
      ...getNodeLocation(node),
    }));
}

function findMissingCapabilities(
  projectFunction: ProjectFunction,
  tokenUse: TokenUse | undefined,
): Problem[] | undefined {
  const missingCapabilities =
    tokenUse?.requiredCapabilities.filter(
      (capability) => !tokenUse.providedCapabilities.includes(capability),
    ) ?? [];
  if (tokenUse === undefined || missingCapabilities.length === 0) return undefined;
  return missingCapabilities.map((capability) =>
    projectFunction.caps.includes(capability)
      ? {
          code: "capability-not-passed",
          message: `${tokenUse.callee} requires ${capability}, which is missing from the type of this token.`,
          fix: `Add "${capability}" to the Caps<…> of this parameter.`,
        }
      : createUndeclaredProblem(projectFunction, capability, tokenUse.callee),
  );
}

function createUndeclaredProblem(
  projectFunction: ProjectFunction,
  capability: string,
  requester: string,
): Problem {
  return {
    code: "capability-not-declared",
    message: `${requester} requires ${capability}, which ${projectFunction.name} does not declare.`,
    fix: `Add ${capability} to its caps in ringside.yaml.`,
    capability,
  };
}

function findSignatureMismatches(
  ts: TypeScript,
  program: ts.Program,
  projectFunction: ProjectFunction,
  file: ts.SourceFile,
): Problem[] {
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(file);
  const defaultExport = module && checker.tryGetMemberInModuleExports("default", module);
  const declaration = defaultExport?.declarations?.[0];
  const annotationFix = `Annotate the function with the type Fn<"${projectFunction.name}">`;
  if (defaultExport === undefined || declaration === undefined) {
    const message = `${projectFunction.file} has no default export.`;
    const fix = `${annotationFix}, and export it as default.`;
    return [
      { code: "no-default-export", message, fix, file: projectFunction.file, line: 1, column: 1 },
    ];
  }
  const [mismatchDiagnostic] = program.getSemanticDiagnostics(
    program.getSourceFile(buildSignatureCheckModule(projectFunction)[0]),
  );
  if (mismatchDiagnostic === undefined) return [];

  const location = getNodeLocation(declaration.getFirstToken() ?? declaration);
  const token = checker.getTypeOfSymbol(defaultExport).getCallSignatures()[0]?.parameters[1];
  const requiredCapabilities = getTokenCapabilities(
    checker,
    token && checker.getTypeOfSymbol(token),
  );
  const missingCapabilities = requiredCapabilities.filter(
    (capability) => !projectFunction.caps.includes(capability),
  );
  if (missingCapabilities.length > 0) {
    return missingCapabilities.map((capability) => ({
      ...createUndeclaredProblem(projectFunction, capability, "The default export"),
      ...location,
    }));
  }
  const message = `The default export does not match the declaration of ${projectFunction.name}. ${formatDiagnosticMessage(ts, mismatchDiagnostic)}`;
  const fix = `${annotationFix} to locate the mismatch, or change the declaration in ringside.yaml.`;
  return [{ code: "declaration-mismatch", message, fix, ...location }];
}
