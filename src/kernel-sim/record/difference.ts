import { getOwnProperty, formatValueForError, isJsonEqual, type Json } from "../json";
import type { Problem } from "../problem";
import { type Edit } from "../store/edit-set";
import type { ActRecord, Call } from "./record";

/** The first difference between a record and a new evaluation of it. */
export interface RecordDifference extends Problem {
  readonly at: { readonly call: number } | { readonly edit: number } | "outcome" | "value";
  readonly recorded: Json;
  readonly now: Json;
}

type ComparableRecord = Pick<ActRecord, "outcome" | "value" | "calls" | "edits" | "errors">;

/** Compares the Calls, the outcome, the edit-set and the value, in that order. */
export function findFirstDifference(
  originalRecord: ComparableRecord,
  currentRecord: ComparableRecord,
): RecordDifference | undefined {
  // Where an interrupted Act ended depends on timing or the user, so only its Calls are compared.
  const wasInterrupted =
    originalRecord.outcome === "stopped" ||
    originalRecord.outcome === "limit" ||
    originalRecord.calls.some(
      (call) => call.mode === "live" && call.output === undefined && !call.error,
    );
  const callCount = wasInterrupted
    ? originalRecord.calls.length
    : Math.max(originalRecord.calls.length, currentRecord.calls.length);
  for (let index = 0; index < callCount; index++) {
    const difference = findCallDifference(
      index,
      originalRecord.calls[index],
      currentRecord.calls[index],
    );
    if (difference !== undefined) return difference;
  }
  if (wasInterrupted) return undefined;

  const [recordedOutcome, currentOutcome] = [
    formatOutcome(originalRecord),
    formatOutcome(currentRecord),
  ];
  if (recordedOutcome !== currentOutcome)
    return createDifference("outcome", "The outcome", recordedOutcome, currentOutcome);
  for (
    let index = 0;
    index < Math.max(originalRecord.edits.length, currentRecord.edits.length);
    index++
  ) {
    const difference = findEditDifference(
      index,
      originalRecord.edits[index],
      currentRecord.edits[index],
    );
    if (difference !== undefined) return difference;
  }
  return isJsonEqual(originalRecord.value, currentRecord.value)
    ? undefined
    : createDifference("value", "The value", originalRecord.value, currentRecord.value);
}

/**
 * Includes the messages of `refused`, which are part of the result. Other messages depend on the
 * engine.
 */
function formatOutcome({ outcome, errors = [] }: ComparableRecord): string {
  return outcome === "refused"
    ? `refused: ${errors.map((error) => error.message).join("; ")}`
    : outcome;
}

function findCallDifference(
  callIndex: number,
  recordedCall?: Call,
  currentCall?: Call,
): RecordDifference | undefined {
  const label = `Call ${callIndex + 1}`;
  if (
    recordedCall === undefined ||
    currentCall === undefined ||
    recordedCall.op !== currentCall.op
  ) {
    return createDifference(
      { call: callIndex },
      label,
      recordedCall?.op ?? null,
      currentCall?.op ?? null,
    );
  }
  if (!isJsonEqual(recordedCall.input, currentCall.input)) {
    return createDifference(
      { call: callIndex },
      `The input of ${label}, ${currentCall.op},`,
      recordedCall.input,
      currentCall.input,
    );
  }
  const [recordedResult, currentResult] = [getCallResult(recordedCall), getCallResult(currentCall)];
  if (
    recordedResult === undefined ||
    currentResult === undefined ||
    isJsonEqual(recordedResult, currentResult)
  )
    return undefined;
  return createDifference(
    { call: callIndex },
    `The result of ${label}, ${currentCall.op},`,
    recordedResult,
    currentResult,
  );
}

function getCallResult({ output, error }: Call): Json | undefined {
  return error ? { ...error } : output;
}

function findEditDifference(
  editIndex: number,
  recordedEdit?: Edit,
  currentEdit?: Edit,
): RecordDifference | undefined {
  if (
    recordedEdit === undefined ||
    currentEdit === undefined ||
    describeEdit(recordedEdit) !== describeEdit(currentEdit)
  ) {
    return createDifference(
      { edit: editIndex },
      `Edit ${editIndex + 1}`,
      recordedEdit ? describeEdit(recordedEdit) : null,
      currentEdit ? describeEdit(currentEdit) : null,
    );
  }
  for (const side of ["before", "after"] as const) {
    const [recordedRow, currentRow] = [recordedEdit[side], currentEdit[side]];
    if (recordedRow === null || currentRow === null || isJsonEqual(recordedRow, currentRow))
      continue;
    // A prop that only one version declares is no difference while it is `null`.
    const prop = Object.keys({ ...currentRow, ...recordedRow }).find(
      (name) =>
        !isJsonEqual(
          getOwnProperty(recordedRow, name) ?? null,
          getOwnProperty(currentRow, name) ?? null,
        ),
    );
    if (prop === undefined) continue;
    const valueLabel = `${currentEdit.kind} ${currentEdit.id}: ${prop} ${side} the Act`;
    return createDifference(
      { edit: editIndex },
      valueLabel,
      getOwnProperty(recordedRow, prop) ?? null,
      getOwnProperty(currentRow, prop) ?? null,
    );
  }
  return undefined;
}

function describeEdit({ kind, id, before, after }: Edit): string {
  return `${before === null ? "create" : after === null ? "delete" : "update"} ${kind} ${id}`;
}

function createDifference(
  location: RecordDifference["at"],
  valueLabel: string,
  recordedValue: Json,
  currentValue: Json,
): RecordDifference {
  const message = `${valueLabel} was ${formatValueForError(recordedValue, 300)} in the record, and is ${formatValueForError(currentValue, 300)} now.`;
  return {
    code: "differs-from-record",
    message,
    at: location,
    recorded: recordedValue,
    now: currentValue,
  };
}
