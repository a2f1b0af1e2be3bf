import { addDays, daysBetween, fixed, round } from "../../../kernel-sim/expression/helpers";
import type { CallRuntime } from "./calls";
import { HostOpcode, type HostFunction, type GuestManifest } from "./protocol";

/**
 * Creates the module `ringside:sdk`. It exposes every kind and op; the seam authorizes each use.
 */
export function createSdk(
  callHost: HostFunction,
  { kinds, ops }: GuestManifest,
  calls: CallRuntime,
): object {
  const sys: Record<string, object> = Object.create(null);
  sys.now = () => callHost(HostOpcode.now);
  sys.today = () => (callHost(HostOpcode.now) as string).slice(0, 10);
  sys.whoami = () => callHost(HostOpcode.whoami);

  kinds.forEach((name, kindIndex) => {
    sys[name] = {
      get: (_caps: unknown, id: unknown, options: unknown) =>
        callHost(HostOpcode.get, kindIndex, id, options),
      find: (_caps: unknown, id: unknown, options: unknown) =>
        callHost(HostOpcode.find, kindIndex, id, options),
      list: (_caps: unknown, options: unknown) => callHost(HostOpcode.list, kindIndex, options),
      count: (_caps: unknown, options: unknown) => callHost(HostOpcode.count, kindIndex, options),
      create: (_caps: unknown, props: unknown) => callHost(HostOpcode.create, kindIndex, props),
      update: (_caps: unknown, id: unknown, patch: unknown) =>
        callHost(HostOpcode.update, kindIndex, id, patch),
      delete: (_caps: unknown, id: unknown) => callHost(HostOpcode.delete, kindIndex, id),
    };
  });

  ops.forEach((op, index) => {
    const dotIndex = op.indexOf(".");
    const driver = (sys[op.slice(0, dotIndex)] ??= Object.create(null)) as Record<string, unknown>;
    driver[op.slice(dotIndex + 1)] = (_caps: unknown, input: unknown = {}) =>
      calls.start(index, op, input);
  });

  const refuse = (message: unknown, options?: { field?: unknown }): unknown =>
    callHost(HostOpcode.refuse, String(message), options?.field);

  return { sys, refuse, CallError: calls.CallError, round, fixed, daysBetween, addDays };
}
