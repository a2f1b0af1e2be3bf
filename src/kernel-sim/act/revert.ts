import { isObject, getOwnProperty, isJsonEqual, type Json, type JsonObject } from "../json";
import type { EvaluationContext } from "../objects/evaluation-context";
import { Halt } from "../problem";
import { listChangedProps, invertEdits, squashEdits, type Edit, type Row } from "../store/edit-set";
import { findCurrentKind, renameRowProps } from "../store/renames";
import type { Access } from "./access";
import { createInvalidInputError, getListInput } from "./built-in";

/**
 * Stages the inverse of the edits in `input`, unless a later Act changed the same objects or props.
 */
export function runRevertAction(context: EvaluationContext, access: Access, input: Json): null {
  const { view, definitions } = context;
  const appliedEdits = getListInput(input, "edits").flatMap((edit): Edit[] => {
    if (!isEdit(edit))
      throw createInvalidInputError(
        "each item of `edits` must have `kind`, `id`, `before` and `after`",
      );
    const kind = findCurrentKind(definitions, edit.kind);
    if (kind === undefined) return [];
    const [before, after] = [renameRowProps(kind, edit.before), renameRowProps(kind, edit.after)];
    return [{ kind: kind.name, id: edit.id, before, after }];
  });
  for (const edit of invertEdits(squashEdits(appliedEdits))) {
    const object = view.find(view.store.getTable(edit.kind), edit.id);
    const readPolicy = context.getCallerReadPolicy(edit.kind);
    const isVisible =
      object === undefined ? readPolicy.allowsAllObjects : readPolicy.canReadObject(object);
    try {
      stageInverseEdit(access, edit, (object && view.getRow(object)) ?? null);
    } catch (error) {
      throw isVisible ? error : redactObjectId(error, edit.kind);
    }
  }
  return null;
}

function stageInverseEdit(access: Access, edit: Edit, currentRow: Row | null): void {
  const { kind, id, before, after } = edit;
  if ((before === null) !== (currentRow === null))
    throw createRevertConflictError(edit, before ? "deleted" : "created");

  // Stage before comparing, so that a caller without the grant learns nothing about the props.
  const props = listChangedProps(edit);
  if (after === null) access.delete(kind, id);
  else if (before === null) access.create(kind, after);
  else access.update(kind, id, Object.fromEntries(props.map((prop) => [prop, after[prop]])));

  if (before === null || currentRow === null) return;
  const conflictingProps = props.filter(
    (prop) =>
      getOwnProperty(before, prop) !== undefined && !isJsonEqual(before[prop], currentRow[prop]),
  );
  if (conflictingProps.length > 0)
    throw createRevertConflictError(edit, `changed ${conflictingProps.join(", ")} of`);
}

function createRevertConflictError({ kind, id }: Edit, changeDescription: string): Halt {
  return new Halt("conflict", {
    code: "changed-since",
    message: `A later Act ${changeDescription} ${kind} ${id}.`,
    fix: "Revert the later Act first, or make the change manually.",
  });
}

/**
 * Removes a hidden object's id from `error`. The id comes from the journal, not from the caller.
 */
function redactObjectId(error: unknown, kind: string): unknown {
  if (!(error instanceof Halt) || error.outcome === "limit") return error;
  const [problem] = error.problems;
  if (problem === undefined || problem.capability !== undefined) return error;
  const message = `Cannot revert a change to a ${kind} that the principal may not read.`;
  return new Halt(error.outcome, { code: problem.code, message });
}

function isEdit(value: Json): value is JsonObject & Edit {
  const isRowOrNull = (row: Json | undefined): boolean => row === null || isObject(row);
  return (
    isObject(value) &&
    typeof value.kind === "string" &&
    typeof value.id === "string" &&
    isRowOrNull(value.before) &&
    isRowOrNull(value.after)
  );
}
