import { removeUnlistedGlobals } from "../guest/globals";
import type { QuickJsIntrinsics } from "../guest/quickjs/intrinsics";
import { HostOpcode, type HostFunction } from "../guest/runtime/protocol";
import { createDateConstructor } from "./dates";

/** Restricts a Compartment to `GUEST_GLOBALS`, and gives it its own `Date` and `Math`. */
export function installCompartmentGlobals(
  globalObject: Record<string, unknown>,
  callHost: HostFunction,
  intrinsics: QuickJsIntrinsics,
): void {
  removeUnlistedGlobals(globalObject);
  const getCurrentTimeMs = (): number => Date.parse(callHost(HostOpcode.now) as string);
  const getRandomNumber = (): unknown => callHost(HostOpcode.random);
  const mathDescriptors = {
    ...Object.getOwnPropertyDescriptors(Math),
    ...toPropertyDescriptors({ ...intrinsics.math, random: getRandomNumber }),
  };
  const compartmentGlobals = {
    Date: createDateConstructor(getCurrentTimeMs, (text) => intrinsics.parseDate(text)),
    Math: Object.create(Object.prototype, mathDescriptors),
    Float32Array,
    Float64Array,
  };
  Object.defineProperties(globalObject, toPropertyDescriptors(compartmentGlobals));
}

function toPropertyDescriptors(members: object): PropertyDescriptorMap {
  const builtinAttributes = { writable: true, configurable: true };
  return Object.fromEntries(
    Object.entries(members).map(([name, value]) => [name, { ...builtinAttributes, value }]),
  );
}
