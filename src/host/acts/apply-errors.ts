import {
  getAuthority,
  formatValueForError,
  Halt,
  OWNER_PRINCIPAL,
  type ActRecord,
} from "../../kernel-sim";
import type { ReevaluationResult } from "../../worker-sandbox";
import type { JournalHead, UnappliedAct } from "../../journal";
import type { SessionContext } from "../session/context";

const NEW_PREVIEW_FIX = "Create a new preview and apply it.";

export function assertAppliable(record: ActRecord, unappliedAct: UnappliedAct | undefined): void {
  const reasons = [
    record.outcome !== "ok" && `its outcome is \`${record.outcome}\``,
    record.until !== undefined && "it ran only part of its recipe",
    (record.hypothetical ?? unappliedAct?.record.hypothetical) &&
      "it is a fork, or was evaluated at an explicit position",
  ];
  const reason = reasons.find(Boolean);
  if (reason === undefined) return;
  const message = `This preview cannot be applied: ${reason}.`;
  throw new Halt("invalid", { code: "not-appliable", message, fix: NEW_PREVIEW_FIX });
}

/**
 * Throws if an `http` op was mocked and its driver is in neither `previewMocks` nor the `mock`
 * setting. Mocks that the principal's role declares are always allowed.
 */
export function assertMocksAllowed(
  context: SessionContext,
  record: ActRecord,
  previewMocks: readonly string[],
): void {
  const { definitions } = context.loadedVersion;
  const allowedMocks = [...previewMocks, ...(context.settings.mock ?? [])];
  for (const call of record.calls) {
    const op = definitions.ops.get(call.op);
    if (call.mode === "live" || op?.http === undefined || allowedMocks.includes(op.driver))
      continue;
    const principal = context.principal === OWNER_PRINCIPAL ? record.principal : context.principal;
    if (getAuthority(definitions, principal).role.mocks.has(op.name)) continue;
    throw new Halt("refused", {
      code: "mock-not-chosen",
      field: op.driver,
      message: `Cannot apply: \`${op.name}\` was mocked, and mock results of driver \`${op.driver}\` are not allowed.`,
      fix: `Set driver \`${op.driver}\` to live, or explicitly allow its mock results to be applied.`,
    });
  }
}

/** Throws if an Act of `version` cannot commit, because the journal is pinned to another one. */
export function assertNotPinnedElsewhere(head: JournalHead, version: string): void {
  if (!head.pinned || head.version === version) return;
  throw new Halt("conflict", {
    code: "journal-pinned",
    message: `The journal is pinned to version ${head.version?.slice(0, 12)}, but these files are version ${version.slice(0, 12)}. Only \`deploy\` changes the active version.`,
    fix: "Deploy these files, or use the files of the active version.",
  });
}

/** Builds the record of an Act that cannot commit after re-evaluation. */
export function buildRejectedRecord(
  { record, difference }: ReevaluationResult,
  wasReviewed: boolean,
): ActRecord {
  const keepsOutcome = ["denied", "limit", "stopped"].includes(record.outcome);
  if (difference === undefined || keepsOutcome) return record;
  const conflictProblem = {
    code: "changed-since-preview",
    message: `${wasReviewed ? "The result has changed since the preview" : "Commit conflict: another Act was applied first"}. ${difference.message}`,
    fix: wasReviewed
      ? NEW_PREVIEW_FIX
      : "Run the Action again. Completed live writes are not sent twice.",
  };
  const { snapshot: _snapshot, errors = [], ...rest } = record;
  const causes = errors.filter(({ message }) => !conflictProblem.message.includes(message));
  return {
    ...rest,
    outcome: "conflict",
    value: null,
    edits: [],
    errors: [conflictProblem, ...causes],
  };
}

export function createCallsNotJournalledError({ id }: ActRecord): Halt {
  const message = `Record ${id} has live Calls that are not in this journal.`;
  return new Halt("conflict", { code: "calls-not-journalled", message, fix: NEW_PREVIEW_FIX });
}

export function createWriteAlreadyAppliedError(holderId: string): Halt {
  return new Halt("conflict", {
    code: "call-already-applied",
    message: `Act ${holderId} was already applied with the same live write, which was sent only once.`,
    fix: "To send the write a second time, run the Action again.",
  });
}

export function createDuplicateIdError(id: string): Halt {
  const message = `Act ${id} was already applied, and its record differs from this one.`;
  return new Halt("conflict", { code: "id-taken", message, fix: NEW_PREVIEW_FIX });
}

export function createKeyReusedError(key: string | undefined): Halt {
  return new Halt("conflict", {
    code: "idempotency-key-reused",
    message: `Idempotency key ${formatValueForError(key)} was already used with a different \`action\` or \`input\`.`,
    fix: "Use a new key for each new request.",
  });
}

export function createRetryLimitError(attemptCount: number): Halt {
  const message = `The commit failed after ${attemptCount} attempts, because other Acts were applied first.`;
  return new Halt("conflict", { code: "too-busy", message, fix: "Try again." });
}
