import { formatValueForError, type Json, type Kind, type Problem, type Row } from "../kernel-sim";
import { MANIFEST_FILE } from "../workspace";
import type { Override } from "./dataset";

/** Per list of problems, and per kind for overrides. */
export const MAX_REPORTED_CONFLICTS = 50;

/** Collects the problems of a merge. */
export class ConflictReport {
  readonly errors: Problem[] = [];
  readonly warnings: Problem[] = [];

  readonly addError = (problem: Problem): void => {
    if (this.errors.length < MAX_REPORTED_CONFLICTS) this.errors.push(problem);
  };

  /**
   * Adds a conflict that the merge resolved in favour of an Act. It is an error that the file's
   * author must correct, unless it `isExpected`, as in a rollback.
   */
  addResolved({ fix, ...problem }: Problem, resolution: string, isExpected: boolean): void {
    if (!isExpected) this.addError({ ...problem, fix });
    else if (this.warnings.length < MAX_REPORTED_CONFLICTS)
      this.warnings.push({ ...problem, message: `${problem.message} ${resolution}` });
  }
}

function locateRow({ name, data }: Kind, id: string): Pick<Problem, "file" | "object"> {
  return { file: data?.file ?? MANIFEST_FILE, object: { kind: name, id } };
}

export function createIdTakenProblem(kind: Kind, row: Row, fileRow: Row, prop: string): Problem {
  return {
    code: "id-taken-by-act",
    message: `The data file adds ${kind.name} ${row.id} with ${prop} ${formatValueForError(fileRow[prop])}, but an Act created ${kind.name} ${row.id}, whose ${prop} is ${formatValueForError(row[prop])}.`,
    fix: "Give the row another id, or remove it. If both are the same object, give the row the object's values.",
    field: prop,
    ...locateRow(kind, row.id),
  };
}

export function createDeletedIdProblem(kind: Kind, id: string): Problem {
  return {
    code: "id-deleted-by-act",
    message: `The data file adds ${kind.name} ${id}, which an Act deleted.`,
    fix: "Give the row another id, or remove it. To restore the object, revert that Act.",
    ...locateRow(kind, id),
  };
}

export function createRemovedRowProblem(kind: Kind, id: string): Problem {
  return {
    code: "stranded-edit",
    message: `An applied Act changed ${kind.name} ${id}, but the data no longer contains that object.`,
    fix: "Restore its row. To remove the object, delete it with an Act first.",
    ...locateRow(kind, id),
  };
}

export interface Reference {
  readonly kind: Kind;
  readonly id: string;
  readonly prop: string;
}

export function createReferencedRowProblem(kind: Kind, id: string, reference: Reference): Problem {
  return {
    code: "dangling-ref",
    message: `${reference.kind.name} ${reference.id}: ${reference.prop} refers to ${kind.name} ${id}, which the data no longer contains.`,
    fix: `Restore the row of that ${kind.name}, or correct ${reference.prop}.`,
    field: reference.prop,
    ...locateRow(reference.kind, reference.id),
  };
}

export function createRemovedPropProblem(kind: Kind, id: string, prop: string): Problem {
  return {
    code: "stranded-edit",
    message: `An applied Act set ${prop} on ${kind.name} ${id}, but ${kind.name} no longer has that prop.`,
    fix: `If it was renamed, add \`was: ${prop}\` to the new prop; otherwise add \`dropped: [${prop}]\` to the kind.`,
    ...kind.location,
  };
}

export function createRemovedKindProblem(kindName: string, id: string): Problem {
  return {
    code: "stranded-edit",
    message: `An applied Act wrote ${kindName} ${id}, but the kind ${kindName} no longer exists.`,
    fix: `If it was renamed, add \`was: ${kindName}\` to the new kind; otherwise add \`dropped: [${kindName}]\` at the top level.`,
    file: MANIFEST_FILE,
  };
}

export function createOverrideProblem(
  kind: Kind,
  { id, prop, fileValue }: Override,
  currentValue: Json | undefined,
): Problem {
  const problem = { code: "overridden-by-act", ...locateRow(kind, id) };
  if (prop === undefined) {
    return {
      ...problem,
      message: `The changed row of ${kind.name} ${id} has no effect, because an Act deleted that object.`,
      fix: "Remove the row. To restore the object, revert that Act.",
    };
  }
  return {
    ...problem,
    message: `${kind.name} ${id}: ${prop} is ${formatValueForError(fileValue)} in the data file, but stays ${formatValueForError(currentValue)}, because an Act changed it.`,
    fix: "Change the value with an Act, or write the current value in the file.",
    field: prop,
  };
}
