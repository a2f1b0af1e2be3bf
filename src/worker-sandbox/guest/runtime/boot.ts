// This directory runs inside the guest, on either engine. It has no authority and enforces nothing.
import type { Json } from "../../../kernel-sim";
import { createCallRuntime } from "./calls";
import { inspectValue } from "./inspect";
import {
  HostOpcode,
  SDK_MODULE,
  type GuestEntryPoints,
  type HostFunction,
  type GuestManifest,
  type ModuleBody,
} from "./protocol";
import { createSdk } from "./sdk";

type MainFunction = (input: Json, caps: object) => unknown;

export function bootRuntime(
  callHost: HostFunction,
  manifest: GuestManifest,
  moduleBodies: readonly ModuleBody[],
): GuestEntryPoints {
  const calls = createCallRuntime(callHost);
  const sdk = createSdk(callHost, manifest, calls);
  const importMaps = manifest.imports.map((importEntries) => new Map(importEntries));
  const exportsByModule: { default?: unknown }[] = [];
  // The token exists only for the type checker: the seam authorizes by the running Function, not by
  // this argument.
  const caps = Object.freeze({});

  function loadModule(index: number): { default?: unknown } {
    const cachedExports = exportsByModule[index];
    if (cachedExports) return cachedExports;
    const exports = (exportsByModule[index] = {});
    const require = (name: string): unknown =>
      name === SDK_MODULE ? sdk : loadModule(importMaps[index]!.get(name)!);
    const evaluateModule = moduleBodies[index]!;
    evaluateModule(require, exports, callHost);
    return exports;
  }

  function invokeMain(input: Json): unknown {
    const mainFunction = loadModule(0).default;
    if (typeof mainFunction === "function") return (mainFunction as MainFunction)(input, caps);
    throw new TypeError("The default export of this file is not a function");
  }

  function reportUncaught(error: unknown): void {
    if (!(error instanceof Error))
      callHost(HostOpcode.reportUncaught, `The Function threw ${inspectValue(error)}`);
    else
      callHost(
        HostOpcode.reportUncaught,
        inspectValue(error),
        String(error.stack),
        calls.findTicket(error),
      );
  }

  // Not enumerable, so that the row can still be spread, logged and returned.
  function hideProps(row: object, props: readonly string[]): void {
    for (const prop of props) {
      const denyPropRead = (): unknown => callHost(HostOpcode.denyHiddenProp, prop);
      Object.defineProperty(row, prop.slice(prop.indexOf(".") + 1), {
        get: denyPropRead,
        set: denyPropRead,
      });
    }
  }

  const reportResult = (value: unknown): unknown => callHost(HostOpcode.reportResult, value);

  return {
    start(input) {
      try {
        const result = invokeMain(input);
        if (result instanceof Promise) result.then(reportResult, reportUncaught);
        else reportResult(result);
      } catch (error) {
        reportUncaught(error);
      }
    },
    startPure(input) {
      try {
        reportResult(invokeMain(input));
      } catch (error) {
        reportUncaught(error);
      }
    },
    settle: calls.settle,
    hide: hideProps,
    fail: reportUncaught,
  };
}
