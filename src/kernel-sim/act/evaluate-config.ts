import { Seam } from "../authority/seam";
import { isObject, type Json } from "../json";
import { Halt } from "../problem";
import type { Row } from "../store/edit-set";
import type { Store } from "../store/store";
import type { Program } from "./access";
import { Act } from "./act";
import { getCapabilityDeclaration, PureInvocation } from "./pure-invocation";
import type { ActRequest } from "../record/record";
import { ProgramEvaluationContext } from "./program-evaluation-context";
import { buildFunctionInput } from "./validations";

export type ConfigRequest = Pick<
  ActRequest,
  "action" | "input" | "principal" | "caps" | "limits"
> & {
  /** The name of a pure Function that reads the resulting objects and returns a string. */
  readonly render?: string;
};

export interface ConfigResult {
  /** Every object that the principal may read after the Action has run, by kind. */
  readonly objects: Readonly<Record<string, readonly Row[]>>;
  readonly value: Json;
  readonly text?: string;
}

/**
 * Runs an Action as a configuration: without Calls, clock or randomness.
 * @throws {Halt} For any outcome other than `ok`.
 */
export async function evaluateConfig(
  program: Program,
  store: Store,
  request: ConfigRequest,
): Promise<ConfigResult> {
  const actRequest = { ...request, id: "", time: "", seed: "", version: "" };
  const context = new ProgramEvaluationContext(program, store, actRequest, { isSealed: true });
  const value = await new Act(context, actRequest, {}, undefined).run();

  const seam = new Seam(context.caller);
  const objectReader = context.createExpressionContext(seam).objects;
  const kinds = [...context.definitions.kinds.keys()].filter(
    (kind) => seam.tryAcquire(`${kind}.read`).length > 0,
  );
  const objectsByKind = Object.fromEntries(
    kinds.map((kind) => [
      kind,
      objectReader.listAll(kind).map((object) => objectReader.getRow(object)),
    ]),
  );
  return {
    objects: objectsByKind,
    value,
    ...(request.render !== undefined && {
      text: renderConfig(context, request.render, request.input),
    }),
  };
}

function renderConfig(context: ProgramEvaluationContext, name: string, input: Json): string {
  const functionDefinition = context.getFunction(name);
  if (
    !functionDefinition.pure ||
    functionDefinition.output?.type !== "string" ||
    functionDefinition.output.optional
  ) {
    throw new Halt("invalid", {
      code: "not-a-renderer",
      message: `Function \`${name}\` cannot render a configuration.`,
      fix: "Declare it with `pure: true` and `output: string`.",
      ...functionDefinition.location,
    });
  }
  const access = new PureInvocation(
    context,
    new Seam(context.caller, getCapabilityDeclaration(functionDefinition)),
    name,
  );
  const text = context.program.engine.runPure(
    functionDefinition,
    buildFunctionInput(context, functionDefinition, isObject(input) ? input : {}),
    access,
  );
  return context.validateOutput(functionDefinition, text) as string;
}
