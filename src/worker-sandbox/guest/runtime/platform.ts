import { inspectValue } from "./inspect";
import { HostOpcode, type HostFunction } from "./protocol";

export const LOG_LEVELS = ["log", "info", "warn", "error", "debug"] as const;

/** The globals that web.ts exports. They are large, so a guest loads them on first access. */
export const WEB_GLOBALS = [
  "URL",
  "URLSearchParams",
  "TextEncoder",
  "TextDecoder",
  "structuredClone",
  "atob",
  "btoa",
] as const;

/** Installs the globals that are not part of ECMAScript. The engine supplies `Math` and `Date`. */
export function installPlatform(
  globalObject: object,
  callHost: HostFunction,
  loadWebGlobals: () => Record<string, unknown>,
): void {
  const defineGlobal = (name: string, value: unknown): void => {
    Object.defineProperty(globalObject, name, { value, writable: true, configurable: true });
  };

  const createLogger = (levelIndex: number) => {
    return (...values: unknown[]): void => {
      const formattedValues = values.map((value) =>
        typeof value === "string" ? value : inspectValue(value),
      );
      callHost(HostOpcode.log, levelIndex, formattedValues.join(" "));
    };
  };
  defineGlobal(
    "console",
    Object.fromEntries(LOG_LEVELS.map((name, levelIndex) => [name, createLogger(levelIndex)])),
  );

  const generateHexDigit = (placeholder: string): string => {
    const randomNumber = callHost(HostOpcode.random) as number;
    return Math.floor(placeholder === "x" ? randomNumber * 16 : 8 + randomNumber * 4).toString(16);
  };
  defineGlobal("crypto", {
    randomUUID: () => "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, generateHexDigit),
  });

  let webGlobals: Record<string, unknown> | undefined;
  for (const name of WEB_GLOBALS) {
    Object.defineProperty(globalObject, name, {
      configurable: true,
      get() {
        // While loading, each polyfill checks for an existing global of its name, which must be
        // undefined.
        if (!webGlobals) {
          webGlobals = {};
          webGlobals = loadWebGlobals();
        }
        return webGlobals[name];
      },
      set(value) {
        defineGlobal(name, value);
      },
    });
  }
}
