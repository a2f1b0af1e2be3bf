/** The name of the function through which instrumented code calls the host. */
export const HOST_FUNCTION_NAME = "$host";

/** The event types that instrumented code reports. */
export const ProbeEvent = {
  /** A function was called. The host returns its frame id, which increases with each call. */
  enter: 0,
  /** Sent with a site index and a frame id. The host returns whether to send the variables. */
  step: 1,
  variables: 2,
} as const;

/**
 * The frame id of a module's top level. Step over never stops in it from a function, and skips no
 * calls from it.
 */
export const MODULE_FRAME = 2 ** 30;
