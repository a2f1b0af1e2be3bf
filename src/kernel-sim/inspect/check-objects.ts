import type { Program } from "../act/access";
import { ProgramEvaluationContext } from "../act/program-evaluation-context";
import { createObjectValidator } from "../act/validations";
import { OWNER_PRINCIPAL } from "../authority/authority";
import type { Limits } from "../limits";
import { collectProblems, InvariantChecker } from "../objects/invariants";
import { Halt, type Problem } from "../problem";
import type { Kind } from "../schema/definitions";
import type { VersionedObject } from "../store/versioned-object";
import type { Store } from "../store/store";

/** Checks every object against its kind's refs, `unique` and `validate`. */
export function checkObjects(
  program: Program,
  store: Store,
  readOptions: { time: string; limits?: Partial<Limits> },
): Problem[] {
  const storeProblems = store.findDanglingRefs();
  if (storeProblems.length > 0) return storeProblems;
  const context = new ProgramEvaluationContext(program, store, {
    ...readOptions,
    principal: OWNER_PRINCIPAL,
  });
  const invariantChecker = new InvariantChecker(context, createObjectValidator(context));

  const checkObject = (kind: Kind, object: VersionedObject): Problem[] =>
    (object.row ? invariantChecker.checkObject(object, object.row) : []).map(
      ({ code, message, field }) => ({
        code,
        message: message.startsWith(`${kind.name} ${object.id}`)
          ? message
          : `${kind.name} ${object.id}: ${message}`,
        fix: "Correct the object, or change the kind's `unique` or `validate`.",
        ...(field && { field }),
        object: { kind: kind.name, id: object.id },
        ...(kind.data ? { file: kind.data.file } : kind.location),
      }),
    );

  return [...context.definitions.kinds.values()].flatMap((kind) => {
    try {
      return collectProblems(store.getTable(kind.name).currentObjects, (object) =>
        checkObject(kind, object),
      );
    } catch (error) {
      if (error instanceof Halt) return error.problems;
      throw error;
    }
  });
}
