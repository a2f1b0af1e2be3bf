import {
  Halt,
  OWNER_PRINCIPAL,
  captureResult,
  type ConfigResult,
  type Problem,
  type QueryResult,
  type Row,
  type TablePage,
  type TableRequest,
} from "../../kernel-sim";
import type { ObjectSelector } from "../../worker-sandbox";
import { getRequiredFunctions } from "../acts/preview";
import type { HostEvaluationTarget } from "../pool/worker-client";
import type { SessionContext } from "./context";
import { selectPastObjects } from "./record-lookup";
import type { ActionRequest } from "./options";
import type { ReadOptions } from "./session";

export async function runQuery(
  context: SessionContext,
  expression: string,
  options: ReadOptions,
): Promise<QueryResult> {
  const selector = await selectObjects(context, options);
  const readRequest = context.buildReadRequest(options.time, selector.position);
  const target = { ...(await context.getReadTarget()), ...selector };
  return context.runInWorker(target, (worker) =>
    worker.callMethod("query", expression, readRequest),
  );
}

export async function getTablePage(
  context: SessionContext,
  request: TableRequest,
  options: ReadOptions,
): Promise<TablePage> {
  const { version, definitions } = context.loadedVersion;
  const selector = await selectObjects(context, options);
  const readRequest = context.buildReadRequest(options.time, selector.position);
  // Reading only stored props runs no Function, so it does not wait for the type checker.
  const isStoredPropsOnly =
    context.principal === OWNER_PRINCIPAL &&
    !request.filter &&
    (definitions.kinds.get(request.kind)?.derived.size === 0 ||
      (request.derived?.length === 0 && !request.where && !request.orderBy));
  const target: Omit<HostEvaluationTarget, keyof ObjectSelector> = isStoredPropsOnly
    ? { version, inert: context.areFunctionsDisabled }
    : await context.getReadTarget();
  return context.runInWorker({ ...target, ...selector }, (worker) =>
    worker.callMethod("readTable", request, readRequest),
  );
}

async function selectObjects(
  context: SessionContext,
  { at }: ReadOptions,
): Promise<ObjectSelector> {
  return at === undefined ? context.selectCurrentObjects() : selectPastObjects(context, at);
}

/** Returns the next objects of `kind` from `offset` on, or none at the end. */
export function readRowBatch(
  context: SessionContext,
  kind: string,
  offset: number,
): Promise<readonly Row[]> {
  const target = { version: context.loadedVersion.version, ...context.selectCurrentObjects() };
  return context.runInWorker(target, (worker) =>
    worker.callMethod("readRows", kind, context.position, offset),
  );
}

export async function runConfigAction(
  context: SessionContext,
  actionRequest: ActionRequest,
  renderFunction?: string,
): Promise<ConfigResult> {
  const { action, input = {} } = actionRequest;
  const functionNames = [
    ...getRequiredFunctions(context.loadedVersion, { action, ...context.viewer }),
    ...(renderFunction === undefined ? [] : [renderFunction]),
  ];
  const target: HostEvaluationTarget = {
    ...(await context.getRunTarget(functionNames)),
    position: 0,
    objects: EMPTY_OVERLAY,
  };
  const request = {
    action,
    input,
    render: renderFunction,
    ...context.viewer,
    limits: context.limitOverrides,
  };
  return context.runInWorker(target, (worker) => worker.callMethod("evaluateConfig", request));
}

const EMPTY_OVERLAY: HostEvaluationTarget["objects"] = { overlay: new Map() };

export async function checkWorkspace(
  context: SessionContext,
  shouldCheckTypes: boolean,
): Promise<Problem[]> {
  const { loadedVersion, host, limits, leaseRequest } = context;
  if (loadedVersion.fatal.length > 0) return [...loadedVersion.problems];
  const names = shouldCheckTypes ? [...loadedVersion.definitions.functions.keys()] : [];
  const findTypeProblems = async (): Promise<readonly Problem[]> =>
    [
      ...(
        await host.typeGate.findBlockedFunctions(loadedVersion, names, limits, leaseRequest.signal)
      ).values(),
    ].flat();
  const findObjectProblems = async (): Promise<readonly Problem[]> => {
    const readRequest = context.buildReadRequest(undefined, context.position);
    return context.runInWorker(await context.getReadTarget(), (worker) =>
      worker.callMethod("checkObjects", readRequest),
    );
  };
  const problems = [...loadedVersion.problems, ...(await collectProblems(findTypeProblems))];
  problems.push(...(context.canReadAllData ? await collectProblems(findObjectProblems) : []));
  // A module that several Functions import is reported once.
  const getProblemKey = ({ file, line, column, message }: Problem): string =>
    [file, line, column, message].join();
  return [...new Map(problems.map((problem) => [getProblemKey(problem), problem])).values()];
}

async function collectProblems(
  findProblems: () => Promise<readonly Problem[]>,
): Promise<readonly Problem[]> {
  const result = await captureResult(findProblems);
  if (result.outcome === "stopped") throw new Halt(result.outcome, result.errors);
  return ("value" in result ? result.value : result.errors).filter(
    (problem) => problem.code !== "functions-not-allowed",
  );
}
