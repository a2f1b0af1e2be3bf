import { Halt, formatValueForError, type ActRecord } from "../../kernel-sim";
import type { DeploymentState } from "../../journal";
import type { ObjectSelector } from "../../worker-sandbox";
import type { SessionContext } from "./context";
import type { SessionHost } from "./host";
import type { PositionSpecifier } from "./options";

/** A shorter id prefix is too likely to be a typo. */
const MIN_ID_PREFIX_LENGTH = 4;

/** Validates a caller-supplied record. The schema is loaded lazily. */
export async function validateExternalRecord(source: object): Promise<ActRecord> {
  return (await import("../../journal/records")).validateRecord(source);
}

/** Returns the unredacted record that this host evaluated, or its stored form. */
export async function findLocalRecord(
  host: SessionHost,
  id: string,
): Promise<ActRecord | undefined> {
  return (
    (await host.journal.findAppliedRecord(id)) ??
    host.previews.get(id)?.record ??
    (await host.journal.unappliedActs.find(id))?.record
  );
}

/**
 * Like `findLocalRecord`, but also accepts a unique id prefix. A record that the principal may not
 * access is reported as unknown.
 */
async function findAccessibleRecord(context: SessionContext, idPrefix: string): Promise<ActRecord> {
  const { host, canReadAllActs, principal } = context;
  let record = await findLocalRecord(host, idPrefix);
  if (record === undefined && canReadAllActs && idPrefix.length >= MIN_ID_PREFIX_LENGTH) {
    const [id, secondId] = await host.journal.findIdsByPrefix(idPrefix, 2);
    if (secondId !== undefined)
      throw createUnknownRecordError(
        `Id prefix ${idPrefix} matches more than one record.`,
        "Use a longer prefix.",
      );
    if (id !== undefined) record = await findLocalRecord(host, id);
  }
  if (record !== undefined && (canReadAllActs || record.principal === principal)) return record;
  throw createUnknownRecordError(
    `Unknown record ${formatValueForError(idPrefix)}.`,
    "Use an id from the history. Previews are cached temporarily; if this one has expired, create a new one.",
  );
}

/** Returns the whole record with an id that starts with `idPrefix`. */
export async function findRecord(context: SessionContext, idPrefix: string): Promise<ActRecord> {
  const record = await findAccessibleRecord(context, idPrefix);
  return record.applied ? expandRecord(context, record) : record;
}

/** Restores the unchanged props that the journal omits from the updates of `storedRecord`. */
export async function expandRecord(
  context: SessionContext,
  storedRecord: ActRecord,
): Promise<ActRecord> {
  const { host } = context;
  const { edits, base } = storedRecord;
  if (!edits.some(({ before, after }) => before && after)) return storedRecord;
  const { version } = await host.loadVersionById(storedRecord.version);
  const selector = await selectRecordObjects(host, storedRecord);
  const wholeEdits = await context.runInWorker(
    { version, ...selector, past: true },
    (worker) => worker.callMethod("expandPatches", edits, base),
    host.getPool("sandbox"),
  );
  return { ...storedRecord, edits: wholeEdits };
}

/** Selects the objects that `record` was evaluated on. */
export async function selectRecordObjects(
  { journal }: SessionHost,
  { base, deployment, version, applied, hypothetical }: ActRecord,
): Promise<ObjectSelector> {
  // An applied Act follows all the deployments at its base position.
  const state = await journal.deployments.findStateAt(base, applied ? Infinity : deployment);
  const undeployedFileRole = hypothetical ? "fallback" : "merged";
  const dataFiles = state.version === version ? undefined : undeployedFileRole;
  return { position: base, epoch: state.epoch, dataFiles };
}

/** Returns the stored form of an applied Act. */
export async function findAppliedRecord(
  context: SessionContext,
  idPrefix: string,
): Promise<ActRecord> {
  const record = await findAccessibleRecord(context, idPrefix);
  if (record.applied) return record;
  throw createUnknownRecordError(
    `Act ${record.id} was never applied.`,
    "Name an applied Act, or a snapshot.",
  );
}

/** RULE-20: the result for a `positionSpecifier` never changes, so no later deployment is in it. */
export async function selectPastObjects(
  context: SessionContext,
  positionSpecifier: PositionSpecifier,
): Promise<ObjectSelector & Pick<DeploymentState, "deployment">> {
  const { journal } = context.host;
  const snapshotPosition =
    typeof positionSpecifier === "string"
      ? await journal.findSnapshotPosition(positionSpecifier)
      : undefined;
  const position = snapshotPosition ?? (await resolvePosition(context, positionSpecifier));
  // Position 0 has the objects of the first deployment, and a snapshot those that its Act ran on.
  const { epoch, deployment } = await journal.deployments.findStateAt(
    position,
    snapshotPosition === undefined ? 1 : Infinity,
  );
  const selector = { position, epoch, deployment, dataFiles: undefined };
  if (!context.canReadAllData)
    await (await import("./past-authority")).assertConditionsApply(context, selector);
  return selector;
}

async function resolvePosition(
  context: SessionContext,
  positionSpecifier: PositionSpecifier,
): Promise<number> {
  if (typeof positionSpecifier === "string")
    return (await findAppliedRecord(context, positionSpecifier)).base + 1;
  if (
    Number.isInteger(positionSpecifier) &&
    positionSpecifier >= 0 &&
    positionSpecifier <= context.position
  )
    return positionSpecifier;
  throw new Halt("invalid", {
    code: "unknown-position",
    message: `Position ${positionSpecifier} is out of range.`,
    fix: `Use an integer from 0 to ${context.position}.`,
  });
}

function createUnknownRecordError(message: string, fix: string): Halt {
  return new Halt("invalid", { code: "unknown-record", message, fix });
}
