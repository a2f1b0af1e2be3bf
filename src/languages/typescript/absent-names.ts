const FORMATTING_FIX = "Use fixed(x, digits) for a number, and toISOString() for a Date.";
const TIMER_FIX = "An Act has no timers. To retry a Call, set `retry` on its op.";
const NETWORK_FIX =
  "Declare a driver op in ringside.yaml, and call it: await sys.DRIVER.OP(caps, input).";
const HOST_ACCESS_FIX = "A Function can access only its input and the exports of ringside:sdk.";
const WEAK_REFERENCE_FIX = "Use a strong reference, or a WeakMap.";
const SHARED_MEMORY_FIX = "Use an ArrayBuffer.";

/** Common globals that the guest does not provide, each mapped to its `fix` text. */
export const ABSENT_GLOBALS: ReadonlyMap<string, string> = new Map([
  ["Intl", FORMATTING_FIX],
  ["setTimeout", TIMER_FIX],
  ["setInterval", TIMER_FIX],
  ["setImmediate", TIMER_FIX],
  ["clearTimeout", TIMER_FIX],
  ["clearInterval", TIMER_FIX],
  ["queueMicrotask", "Use Promise.resolve().then(…)."],
  ["performance", "Use Date.now(), which is frozen at the Act's start."],
  ["fetch", NETWORK_FIX],
  ["XMLHttpRequest", NETWORK_FIX],
  ["WebSocket", NETWORK_FIX],
  ["process", HOST_ACCESS_FIX],
  ["window", HOST_ACCESS_FIX],
  ["document", HOST_ACCESS_FIX],
  ["localStorage", HOST_ACCESS_FIX],
  ["require", "Use import, with a relative path to a file below functions/."],
  ["Buffer", "Use Uint8Array, with TextEncoder, TextDecoder, atob and btoa."],
  ["eval", "Write the code statically, or parse data with JSON.parse."],
  ["WeakRef", WEAK_REFERENCE_FIX],
  ["FinalizationRegistry", WEAK_REFERENCE_FIX],
  ["SharedArrayBuffer", SHARED_MEMORY_FIX],
  ["Atomics", SHARED_MEMORY_FIX],
]);

/**
 * Standard members that are removed because they depend on the locale or engine, each mapped to its
 * `fix` text.
 */
export const ABSENT_MEMBERS: ReadonlyMap<string, string> = new Map([
  ["toLocaleString", FORMATTING_FIX],
  ["toLocaleDateString", "Use toISOString().slice(0, 10)."],
  ["toLocaleTimeString", "Use toISOString().slice(11, 19)."],
  ["toLocaleLowerCase", "Use toLowerCase()."],
  ["toLocaleUpperCase", "Use toUpperCase()."],
  ["localeCompare", "Compare with < and >, as in (a, b) => (a < b ? -1 : a > b ? 1 : 0)."],
  ["stack", "Use error.message. An uncaught error is reported with its line number."],
]);
