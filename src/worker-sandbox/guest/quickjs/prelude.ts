// Runs inside QuickJS, once, before the first image is captured. `ImageCache` looks up the exports
// by name.
import { removeUnlistedGlobals } from "../globals";
import { bootRuntime } from "../runtime/boot";
import { installPlatform } from "../runtime/platform";
import {
  HostOpcode,
  type GuestEntryPoints,
  type HostFunction,
  type GuestManifest,
  type ModuleBody,
} from "../runtime/protocol";
import { installDeterministicBuiltins } from "../runtime/deterministic-builtins";
import { EngineOpcode } from "./engine-opcode";
import { installFastQueueMethods } from "./queues";

export { getClassName } from "../runtime/inspect";

export function prepareGlobals(callHost: HostFunction): void {
  const globalObject = globalThis as Record<string, unknown>;
  removeUnlistedGlobals(globalObject);
  Reflect.deleteProperty(Error, "prepareStackTrace");
  Error.stackTraceLimit = 40;
  Reflect.deleteProperty(Error, "stackTraceLimit");
  installPlatform(
    globalObject,
    callHost,
    () => callHost(EngineOpcode.loadWeb) as Record<string, unknown>,
  );
  Math.random = () => callHost(HostOpcode.random) as number;
  installDeterministicBuiltins();
  removeLocaleMethods();
  installFastQueueMethods(callHost);
}

export function bootFunction(
  callHost: HostFunction,
  manifest: GuestManifest,
  ...moduleBodies: ModuleBody[]
): GuestEntryPoints {
  return bootRuntime(callHost, manifest, moduleBodies);
}

/**
 * In QuickJS these methods ignore their locale and options, and would silently return wrong
 * results.
 */
function removeLocaleMethods(): void {
  const typedArrayPrototype: object = Object.getPrototypeOf(Int8Array.prototype);
  const builtinClasses = [Object, Array, String, Number, BigInt, Date];
  for (const prototype of [
    typedArrayPrototype,
    ...builtinClasses.map((builtinClass) => builtinClass.prototype),
  ]) {
    for (const name of Object.getOwnPropertyNames(prototype)) {
      if (/locale/i.test(name)) Reflect.deleteProperty(prototype, name);
    }
  }
}
