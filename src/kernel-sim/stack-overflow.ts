/** The messages of V8, Safari and Firefox for an overflow of the host's stack. */
const STACK_OVERFLOW_PATTERN =
  /^(RangeError: Maximum call stack|InternalError: too much recursion)/;

export function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && STACK_OVERFLOW_PATTERN.test(`${error.name}: ${error.message}`);
}
