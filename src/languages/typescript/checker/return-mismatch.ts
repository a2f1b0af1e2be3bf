import type ts from "typescript";
import type { Problem } from "../../../kernel-sim";
import type { TypeScript } from "../compiler-options";
import type { ProjectFunction } from "../../language";
import { walkDescendants } from "./compilation";
import { getNodeLocation } from "./diagnostics";

/**
 * When `const f: Fn<"f"> = …` returns the wrong type, TypeScript prints both signatures at the
 * variable name. This gives a one-sentence problem at the `return` instead. `startOffset` is the
 * offset of TypeScript's diagnostic.
 */
export function describeReturnMismatch(
  ts: TypeScript,
  checker: ts.TypeChecker,
  projectFunction: ProjectFunction,
  file: ts.SourceFile,
  startOffset: number | undefined,
): Problem[] | undefined {
  const declaration = file.statements
    .filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => declarationList.declarations)
    .find(({ type }) => type?.getText().replaceAll("'", '"') === `Fn<"${projectFunction.name}">`);
  const implementation = declaration?.initializer;
  if (
    !declaration ||
    !implementation ||
    !(ts.isArrowFunction(implementation) || ts.isFunctionExpression(implementation))
  )
    return;
  if (startOffset !== declaration.getStart() && startOffset !== implementation.body.getStart())
    return;

  const getReturnType = (node: ts.Node): ts.Type | undefined =>
    checker.getTypeAtLocation(node).getCallSignatures()[0]?.getReturnType();
  const [actualType, expectedType] = [
    getReturnType(implementation),
    getReturnType(declaration.name),
  ];
  if (!actualType || !expectedType || checker.isTypeAssignableTo(actualType, expectedType)) return;
  const [actualAwaitedType, expectedAwaitedType] = [
    checker.getAwaitedType(actualType)!,
    checker.getAwaitedType(expectedType)!,
  ];
  const nameLocation = getNodeLocation(declaration.name);
  if (checker.isTypeAssignableTo(actualAwaitedType, expectedAwaitedType)) {
    const message = `${projectFunction.name} is declared pure, so it cannot be async.`;
    return [
      {
        code: "not-pure",
        message,
        fix: "Remove `async` from the code, or `pure: true` from the declaration.",
        ...nameLocation,
      },
    ];
  }

  const returnExpressions = ts.isBlock(implementation.body)
    ? [...walkDescendants(implementation.body)]
        .filter(ts.isReturnStatement)
        .filter((node) => ts.findAncestor(node, ts.isFunctionLike) === implementation)
        .flatMap(({ expression }) => expression ?? [])
    : [implementation.body];
  const getAwaitedType = (node: ts.Node): ts.Type =>
    checker.getAwaitedType(checker.getTypeAtLocation(node))!;
  const mismatchedExpression = returnExpressions.find(
    (node) => !checker.isTypeAssignableTo(getAwaitedType(node), expectedAwaitedType),
  );
  const declaredTypeText = checker.typeToString(expectedAwaitedType);
  const problem = {
    code: "declaration-mismatch",
    ...(mismatchedExpression ? getNodeLocation(mismatchedExpression) : nameLocation),
  };
  if (mismatchedExpression === undefined) {
    const message = `${projectFunction.name} can end without a value, but declares the output ${declaredTypeText}.`;
    return [{ ...problem, message, fix: "End every path with return or refuse()." }];
  }
  const messagePrefix = `${projectFunction.name} returns ${checker.typeToString(checker.getBaseTypeOfLiteralType(getAwaitedType(mismatchedExpression)))}`;
  if (checker.isTypeAssignableTo(checker.getVoidType(), expectedAwaitedType)) {
    const fix = "Declare an `output` in ringside.yaml, or return no value.";
    return [{ ...problem, message: `${messagePrefix}, but declares no output.`, fix }];
  }
  const fix = "Return the declared type, or change `output` in ringside.yaml.";
  return [
    { ...problem, message: `${messagePrefix}, but declares the output ${declaredTypeText}.`, fix },
  ];
}
