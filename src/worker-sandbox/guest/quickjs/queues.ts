// Runs inside QuickJS, whose built-in array methods make ordinary queue code quadratic.
import type { HostFunction } from "../runtime/protocol";
import { EngineOpcode, FAST_SHIFT_THRESHOLD } from "./engine-opcode";

type ArrayMethod = (this: unknown[], ...args: unknown[]) => unknown;

export function installFastQueueMethods(callHost: HostFunction): void {
  const arrayPrototype = Array.prototype as unknown as Record<"shift" | "splice", ArrayMethod>;
  const callBuiltinShift = Function.prototype.call.bind(arrayPrototype.shift);
  const { splice: callBuiltinSplice } = arrayPrototype;

  Object.assign(arrayPrototype, {
    shift(this: unknown[]): unknown {
      const firstItem =
        this.length > FAST_SHIFT_THRESHOLD
          ? callHost(EngineOpcode.shift, this, callHost)
          : callHost;
      return firstItem === callHost ? callBuiltinShift(this) : firstItem;
    },

    // The built-in `unshift` and `splice` convert a dense array to a hash table, which slows all
    // later access.
    unshift(this: unknown[], ...items: unknown[]): number {
      arrayPrototype.splice.call(this, 0, 0, ...items);
      return this.length;
    },

    splice(this: unknown[], ...args: unknown[]): unknown {
      const [relativeStart, deleteCount, ...items] = args as [number, number, ...unknown[]];
      const isPlainArray = Array.isArray(this) && this.constructor === Array;
      if (!isPlainArray || !Number.isInteger(relativeStart))
        return callBuiltinSplice.apply(this, args);
      const { length } = this;
      const startIndex =
        relativeStart < 0 ? Math.max(0, length + relativeStart) : Math.min(relativeStart, length);
      if (startIndex === 0 && deleteCount === 1 && items.length === 0 && length > 0)
        return [this.shift()];
      const endIndex =
        args.length < 2
          ? length
          : Math.min(length, startIndex + Math.max(0, Math.trunc(deleteCount) || 0));
      const removedItems = this.slice(startIndex, endIndex);
      const lengthDelta = items.length - removedItems.length;
      for (let i = 0; i < lengthDelta; i++) this.push(undefined);
      if (lengthDelta !== 0) this.copyWithin(endIndex + lengthDelta, endIndex, length);
      this.length = length + lengthDelta;
      for (let i = 0; i < items.length; i++) this[startIndex + i] = items[i];
      return removedItems;
    },
  });
}
