import {
  BUILT_IN_ACTIONS,
  isObject,
  OWNER_PRINCIPAL,
  isJsonEqual,
  type ActRecord,
  type ActRequest,
  type KnownCall,
} from "../../kernel-sim";
import type { ReevaluationRequest } from "../../worker-sandbox";
import type { UnappliedAct } from "../../journal";
import type { SessionContext } from "../session/context";
import type { CachedPreview } from "../session/preview-cache";
import { createCallsNotJournalledError } from "./apply-errors";
import { resolveRevertInput } from "./revert-input";

/** A request to append an evaluated Act to the journal. */
export interface CommitRequest {
  /** The evaluated record. Without `preview` it is untrusted, and used only for comparison. */
  readonly record: ActRecord;
  readonly preview?: CachedPreview;
  readonly unappliedAct?: UnappliedAct;
}

/**
 * Builds the request to re-evaluate the Act on the current version, with the caller's authority.
 * Live Call results come only from the journal.
 */
export async function buildReevaluationRequest(
  context: SessionContext,
  { record, unappliedAct, preview }: CommitRequest,
  reviewedRecord: ActRecord | undefined,
): Promise<ReevaluationRequest> {
  const { id, action, input, time, seed } = record;
  const request = await resolveRevertInput(context, {
    id,
    action,
    input,
    time,
    seed,
    principal: context.principal === OWNER_PRINCIPAL ? record.principal : context.principal,
    version: context.loadedVersion.version.id,
    deployment: record.deployment,
    caps: context.intersectCeiling(record),
    limits: preview ? record.limits : context.limitOverrides,
  });
  const journalledRecord =
    unappliedAct?.ended && !unappliedAct.imported && isSameRequest(unappliedAct.record, request)
      ? unappliedAct.record
      : undefined;
  if (journalledRecord === undefined && record.calls.some((call) => call.mode === "live"))
    throw createCallsNotJournalledError(record);
  const knownCalls = (journalledRecord ?? record).calls.map((call): KnownCall => {
    const { op, input, mode, settled } = call;
    return mode === "live" ? call : { op, input, mode, settled };
  });
  const liveDrivers = getUnmockedDrivers(context, preview?.mock);
  return {
    request,
    callResultSources: { knownCalls, live: liveDrivers },
    previewRecord: reviewedRecord,
  };
}

/** Returns the drivers whose `http` ops must not be mocked in an Act that commits. */
export function getUnmockedDrivers(
  { settings, loadedVersion }: SessionContext,
  previewMocks: readonly string[] = [],
): string[] {
  const mockedDrivers = [...(settings.mock ?? []), ...previewMocks];
  return [...loadedVersion.definitions.drivers.keys()].filter(
    (name) => !mockedDrivers.includes(name),
  );
}

export function isSameRequest(
  a: ActRequest,
  b: Pick<ActRequest, "action" | "input" | "principal">,
): boolean {
  if (a.action !== b.action || a.principal !== b.principal) return false;
  if (a.action !== BUILT_IN_ACTIONS.revert) return isJsonEqual(a.input, b.input);
  return isObject(a.input) && isObject(b.input) && a.input.act === b.input.act;
}
