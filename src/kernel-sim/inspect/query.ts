import type { Program } from "../act/access";
import {
  ProgramEvaluationContext,
  type ReadContextOptions,
} from "../act/program-evaluation-context";
import {
  ACT_NAMES,
  compileExpression,
  toJson,
  type Expression,
  type ExpressionScope,
  type ValueType,
} from "../expression";
import { canReferenceProp, restrictKindToReadable } from "../authority/authority";
import type { Json } from "../json";
import { assertWithinOutputLimit } from "../limits";
import type { AuthorizedReader } from "../objects/authorized-reader";
import { Halt } from "../problem";
import type { Kind } from "../schema/definitions";
import type { Store } from "../store/store";

export interface QueryResult {
  readonly value: Json;
  readonly type: ValueType;
}

/**
 * Evaluates the expression `text` over the objects that the principal's exports allow it to read.
 */
export function evaluateQuery(
  program: Program,
  store: Store,
  text: string,
  readOptions: ReadContextOptions,
): QueryResult {
  const context = new ProgramEvaluationContext(program, store, readOptions);
  const expressionContext = context.createExpressionContext(context.createExportsSeam());
  const expression = compileAuthorizedExpression(
    context,
    expressionContext.objects,
    text,
    ACT_NAMES,
  );
  const { principal } = context.caller.authority;
  const value = toJson(
    expression.evaluate({ principal }, expressionContext),
    expressionContext.objects,
    context.limits,
  );
  assertWithinOutputLimit(value, context.limits);
  return { value, type: expression.type };
}

/**
 * Compiles a principal's expression. A reference to a hidden kind or prop is denied before
 * evaluation, so that the denial does not depend on the data.
 */
export function compileAuthorizedExpression(
  context: ProgramEvaluationContext,
  reader: AuthorizedReader,
  text: string,
  names: ExpressionScope["names"],
  expectedType?: ValueType,
): Expression {
  const expression = compileExpression(
    { text },
    { kinds: context.definitions.kinds, names },
    expectedType,
  );
  for (const { kind, member } of expression.reads) {
    reader.getReadPolicy(kind);
    if (member === undefined) continue;
    const link = context.getKind(kind).links.get(member);
    reader.assertCanReferenceProp(link?.inverse ? link.kind : kind, link?.prop ?? member);
  }
  if (expression.problems.length === 0) return expression;
  // Recompile with only the readable kinds, so that suggestions do not reveal hidden names.
  const { problems } = compileExpression(
    { text },
    { kinds: getReadableKinds(context), names },
    expectedType,
  );
  throw new Halt("invalid", problems);
}

export function getReadableKinds(context: ProgramEvaluationContext): Map<string, Kind> {
  const seam = context.createExportsSeam();
  const canReadProp = (kind: string, prop: string): boolean =>
    canReferenceProp(seam.tryAcquire(`${kind}.read`), prop);
  const readableEntries = [...context.definitions.kinds].filter(([name]) =>
    canReadProp(name, "id"),
  );
  return new Map(
    readableEntries.map(([name, kind]) => [name, restrictKindToReadable(kind, canReadProp)]),
  );
}
