/** The declarations that the SDK and the shell have in every workspace. */
export const COMMON_DECLARATIONS = `
/** Any value that JSON can hold. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
/** Validated when it leaves the sandbox: a Map, Date, bigint or cycle fails the Act, and the error names its path. */
type JsonLike = null | boolean | number | string | object;
type Empty = Record<string, never>;

type With<Row, Includes, I extends keyof Includes> =
  [I] extends [never] ? Row : Row & Pick<Includes, I>;
/** A value to test for equality, or comparisons that must all be true. */
type Match<T> = T | { gt?: T & {}; gte?: T & {}; lt?: T & {}; lte?: T & {}; ne?: T; in?: readonly T[] };
interface ListOptions<Filter, I> {
  /** Props and derived props that must all match: \`{ status: "open", total: { gt: 100 } }\`. */
  where?: Filter;
  /** Sort keys, in priority order. Default: data file order, then creation order. */
  orderBy?: { [Key in keyof Filter as Filter[Key] extends readonly Filter[] | undefined ? never : Key]?: "asc" | "desc" };
  /** The maximum number of objects to return. Default: no limit. */
  limit?: number;
  /** The number of objects to skip. Default: 0. */
  offset?: number;
  /** Derived props and links to add to each object. A link also requires its kind's read capability. */
  include?: readonly I[];
}

/** The identity that an Act runs as. */
export interface Principal { name: string; role: string; attrs: { [name: string]: Json } }

/** Thrown by a failed Call. If it is caught, the Act continues; the Call is still recorded. */
export class CallError extends Error {
  private constructor();
  /** The op that was called: \`carrier.book\`. */
  readonly op: string;
  /** The HTTP status; 0 for a timeout or a network failure. */
  readonly status: number;
  readonly body: Json;
}

/**
 * Ends the Act with the outcome \`refused\`: a business rejection, not a failure. It cannot be caught, and all edits are discarded.
 * @example if (order.shippedDate !== null) refuse("Already shipped", { field: "orderId" });
 */
export function refuse(message: string, options?: { field?: string }): never;
/** Rounds the decimal representation of \`x\` to \`digits\` (default: 0), half away from zero: \`round(1.005, 2)\` is 1.01. */
export function round(x: number, digits?: number): number;
/** Formats \`x\` with exactly \`digits\` decimal digits: \`fixed(1.5, 2)\` is "1.50". */
export function fixed(x: number, digits: number): string;
/** The number of days between the dates \`from\` and \`to\`; negative if \`to\` is earlier. */
export function daysBetween(from: string, to: string): number;
/** Adds \`days\` to \`date\`: \`addDays("2026-07-05", 30)\` is "2026-08-04". */
export function addDays(date: string, days: number): string;
`;

/** The values that `COMMON_DECLARATIONS` exports. */
export const HELPER_NAMES = ["CallError", "refuse", "round", "fixed", "daysBetween", "addDays"];
