/** The globals available to a Function on either engine. The SDK's types declare exactly these. */
export const GUEST_GLOBALS: readonly string[] = `
  globalThis undefined NaN Infinity isFinite isNaN parseFloat parseInt
  decodeURI decodeURIComponent encodeURI encodeURIComponent escape unescape
  Object Function Array String Number Boolean BigInt Symbol Date RegExp Promise Proxy
  Map Set WeakMap WeakSet JSON Math Reflect
  Error AggregateError EvalError RangeError ReferenceError SyntaxError TypeError URIError
  ArrayBuffer DataView Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array
  Int32Array Uint32Array Float32Array Float64Array BigInt64Array BigUint64Array
  console crypto structuredClone URL URLSearchParams TextEncoder TextDecoder atob btoa
`
  .trim()
  .split(/\s+/);

export function removeUnlistedGlobals(globalObject: Record<string, unknown>): void {
  for (const name of Object.getOwnPropertyNames(globalObject)) {
    if (!GUEST_GLOBALS.includes(name)) delete globalObject[name];
  }
}
