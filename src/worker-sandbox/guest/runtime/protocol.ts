import type { Json, SettledCall } from "../../../kernel-sim";

/**
 * The host calls available to guest code. Numbers are cheaper to pass across the boundary than
 * strings.
 */
export const HostOpcode = {
  get: 0,
  find: 1,
  list: 2,
  count: 3,
  create: 4,
  update: 5,
  delete: 6,
  call: 7,
  markAwaited: 8,
  now: 9,
  whoami: 10,
  random: 11,
  refuse: 12,
  log: 13,
  reportResult: 14,
  reportUncaught: 15,
  denyHiddenProp: 16,
  probe: 17,
} as const;

/** The only interface from a guest to its host. The host treats all arguments as untrusted. */
export type HostFunction = (
  opcode: number,
  firstOperand?: unknown,
  secondOperand?: unknown,
  thirdOperand?: unknown,
) => unknown;

/**
 * The input from which the SDK object is built. Host calls identify a kind or op by its index here.
 */
export interface GuestManifest {
  readonly kinds: readonly string[];
  readonly ops: readonly string[];
  /**
   * For each module, its import specifiers with the module index of each. Module 0 is the entry.
   */
  readonly imports: readonly (readonly (readonly [string, number])[])[];
}

export const SDK_MODULE = "ringside:sdk";

export type ModuleBody = (
  require: (name: string) => unknown,
  exports: object,
  callHost: HostFunction,
) => void;

/** The guest functions that the host calls. */
export interface GuestEntryPoints {
  /** Evaluates the modules and calls the Function. */
  start(input: Json): void;
  /** Like `start`, for a pure Function, which must return synchronously. */
  startPure(input: Json): void;
  settle(settledCall: SettledCall): void;
  /**
   * Makes reading any of `props`, each qualified as in `Vendor.iban`, a denial instead of
   * `undefined`.
   */
  hide(row: object, props: readonly string[]): void;
  /** Fails the invocation with the uncaught value `error`. */
  fail(error: unknown): void;
}
