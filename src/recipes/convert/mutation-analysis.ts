import { isObject, getOrInsertComputed, type ValueType } from "../../kernel-sim";
import type { CheckedRecipe } from "../check/checker";
import { walkSteps } from "../recipe";

/**
 * The kinds and props that a recipe may change. An object bound to a name in a recipe reflects
 * later staged edits, but a Function's row is a copy, so the generated code must re-read these
 * props.
 */
export class MutationAnalysis {
  readonly #updatedPropsByKind = new Map<string, Set<string>>();
  readonly #fullyMutableKinds = new Set<string>();
  readonly #resultsByType = new Map<ValueType, boolean>();

  constructor({ steps, signatures }: CheckedRecipe) {
    for (const step of walkSteps(steps)) {
      const signature = signatures.get(step.path);
      if (signature === undefined || !("with" in step)) continue;
      if (signature.category === "update" && isObject(step.with.value)) {
        const props = getOrInsertComputed(
          this.#updatedPropsByKind,
          signature.kind,
          () => new Set(),
        );
        for (const prop of Object.keys(step.with.value)) props.add(prop);
        continue;
      }
      for (const [kind = "", operation] of signature.caps.map((capability) =>
        capability.split("."),
      )) {
        if (operation === "update" || operation === "delete") this.#fullyMutableKinds.add(kind);
      }
    }
  }

  canPropChange(kind: string, prop: string): boolean {
    return (
      this.#fullyMutableKinds.has(kind) || this.#updatedPropsByKind.get(kind)?.has(prop) === true
    );
  }

  /** Whether a value of `type` can contain an object that the recipe may change. */
  containsMutableObject(type: ValueType): boolean {
    return getOrInsertComputed(this.#resultsByType, type, () => {
      if (type.type === "object")
        return this.#fullyMutableKinds.has(type.kind) || this.#updatedPropsByKind.has(type.kind);
      if (type.type === "list") return this.containsMutableObject(type.of);
      return (
        type.type === "props" &&
        [...type.props.values()].some((propType) => this.containsMutableObject(propType))
      );
    });
  }
}
