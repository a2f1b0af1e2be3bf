/** Host calls from the prelude that the interpreter handles itself, in addition to `HostOpcode`. */
export const EngineOpcode = { loadWeb: -1, shift: -2 } as const;

/** Above this array length, a host call for `shift` is faster than the built-in. */
export const FAST_SHIFT_THRESHOLD = 512;
