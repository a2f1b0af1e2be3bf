import { Seam } from "../authority/seam";
import { toJson, type Expression } from "../expression";
import { isObject, type Json, type JsonObject } from "../json";
import { Halt } from "../problem";
import { conformValue } from "../schema/conform";
import type { Op, Template } from "../schema/definitions";
import { MOCK_ERROR_TYPE } from "../schema/rule-compiler";
import type { CallResult } from "../record/record";
import type { ProgramEvaluationContext } from "../act/program-evaluation-context";

/** Returns the mock that the principal's role defines for `op`. It overrides a live driver. */
export function findRoleMock(context: ProgramEvaluationContext, op: Op): Template | undefined {
  return context.caller.authority.role.mocks.get(op.name);
}

export function computeMockResult(
  context: ProgramEvaluationContext,
  op: Op,
  input: JsonObject,
): CallResult {
  const evaluateTemplate = (template: Expression): Json => {
    // A mock's result reaches the principal, so the mock reads with the principal's grants.
    const expressionContext = context.createExpressionContext(new Seam(context.caller));
    const bindings = { input, principal: context.caller.authority.principal };
    return toJson(
      template.evaluate(bindings, expressionContext),
      expressionContext.objects,
      context.limits,
    );
  };

  const roleMock = findRoleMock(context, op);
  if (roleMock === undefined && op.mockError !== undefined) {
    const failure = parseMockFailure(
      op,
      evaluateTemplate(context.rules.compileMockError(op, op.mockError)),
    );
    if (failure) return failure;
  }

  const mock = roleMock ?? op.mock;
  if (mock !== undefined) return { output: evaluateTemplate(context.rules.compileMock(op, mock)) };
  if (op.output === undefined) return { output: null };
  throw new Halt("invalid", {
    code: "no-mock",
    message: `Op \`${op.name}\` has no mock.`,
    fix: op.http
      ? `Add a \`mock\` to the op, or set driver \`${op.driver}\` to live.`
      : "Add a `mock` to the op.",
    ...op.location,
  });
}

function parseMockFailure(op: Op, mockErrorValue: Json): CallResult | undefined {
  const options = { subject: `The mockError of ${op.name}`, outcome: "failed" } as const;
  const failure = conformValue(MOCK_ERROR_TYPE, mockErrorValue, options);
  if (!isObject(failure) || failure.when !== true) return undefined;
  const { status, message, body = null } = failure;
  const errorMessage = typeof message === "string" ? message : "Its mock is set to fail.";
  return {
    error: { status: Number(status), message: errorMessage, ...(body !== null && { body }) },
  };
}
