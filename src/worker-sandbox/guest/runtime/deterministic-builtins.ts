// These built-ins are implementation-defined and differ between engines, so both engines use this
// code instead.

import { mergeSort, type Comparator } from "./merge-sort";

type ArrayMethods = Record<"sort" | "fill", (this: unknown[], ...values: unknown[]) => unknown[]>;

const typedArrayPrototype: ArrayMethods = Object.getPrototypeOf(Int8Array.prototype);

/** Replaces the built-ins in the current realm. */
export function installDeterministicBuiltins(): void {
  replaceSortMethods();
  Math.hypot = hypot;

  // Node 20 ignores `end` if `start` is undefined.
  const { fill } = typedArrayPrototype;
  Object.assign(typedArrayPrototype, {
    fill(this: unknown[], value: unknown, startIndex = 0, endIndex?: number): unknown[] {
      return fill.call(this, value, startIndex, endIndex);
    },
  });

  // A function's source would expose the rewriting done by the debugger or the native engine.
  Object.assign(Function.prototype, {
    toString(this: () => unknown): string {
      return `function ${this.name}() { [native code] }`;
    },
  });
}

/**
 * With an inconsistent comparator, such as `a < b ? -1 : 1`, the result depends on the sort
 * algorithm.
 */
function replaceSortMethods(): void {
  for (const prototype of [Array.prototype as unknown as ArrayMethods, typedArrayPrototype]) {
    const { sort: callBuiltinSort } = prototype;
    const methods = {
      sort(this: unknown[], comparator?: Comparator): unknown[] {
        if (typeof comparator !== "function") return callBuiltinSort.call(this, comparator);
        const { length } = this;
        const items = Array.prototype.filter.call(this, () => true) as unknown[];
        const definedItems = items.includes(undefined) ? items.filter(isDefined) : items;
        mergeSort(definedItems, comparator);
        for (let i = 0; i < items.length; i++) this[i] = definedItems[i];
        // oxlint-disable-next-line typescript/no-array-delete
        for (let i = items.length; i < length; i++) delete this[i];
        return this;
      },
      toSorted(this: unknown[], comparator?: Comparator): unknown[] {
        const copiedArray = prototype === typedArrayPrototype ? this.slice() : Array.from(this);
        return methods.sort.call(copiedArray, comparator);
      },
    };
    Object.assign(prototype, methods);
  }
}

const isDefined = (item: unknown): boolean => item !== undefined;

const hypot = (...values: number[]): number => {
  const maxMagnitude = Math.max(0, ...values.map(Math.abs));
  if (values.some((value) => Math.abs(value) === Infinity)) return Infinity;
  const scaleFactor =
    maxMagnitude > 1e150 || (maxMagnitude > 0 && maxMagnitude < 1e-150) ? maxMagnitude : 1;
  return (
    scaleFactor *
    Math.sqrt(values.reduce((sum, value) => sum + (value / scaleFactor) * (value / scaleFactor), 0))
  );
};
