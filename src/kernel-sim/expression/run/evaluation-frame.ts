import { createLimitError, type Limits } from "../../limits";
import type { ExpressionContext, ObjectReader, ExpressionValue } from "../context";
import type { Span } from "../span";

/** The bytes charged for one list item or map entry. */
export const ITEM_BYTES = 16;

/** The state of one evaluation. */
export class EvaluationFrame {
  readonly bindings: Readonly<Record<string, ExpressionValue>>;
  readonly objects: ObjectReader;
  readonly limits: Limits;
  readonly locals: ExpressionValue[] = [];
  /**
   * Bytes of allocated values that may still be live. A loop releases each iteration's temporaries.
   */
  heapBytes = 0;
  #cachedBytes = 0;
  #stepCount = 0;
  #cache: Map<unknown, MemoizedValue> | undefined;

  constructor(
    bindings: Readonly<Record<string, ExpressionValue>>,
    { objects, limits }: ExpressionContext,
  ) {
    this.bindings = bindings;
    this.objects = objects;
    this.limits = limits;
  }

  chargeSteps(stepCount: number): void {
    this.#stepCount += stepCount;
    if (this.#stepCount > this.limits.steps) throw createLimitError("steps", this.limits);
  }

  /** Charges the steps and heap for a list before it is allocated. */
  reserveList(itemCount: number): void {
    this.chargeSteps(itemCount);
    this.reserveBytes((itemCount + 2) * ITEM_BYTES);
  }

  /** Charges the steps and heap for a string before it is allocated. */
  reserveString(characterCount: number): void {
    if (characterCount > this.limits.output) throw createLimitError("output", this.limits);
    this.chargeScan(characterCount);
    this.reserveBytes(characterCount);
  }

  /** Charges the steps for scanning `scanLength` characters. */
  chargeScan(scanLength: number): void {
    this.chargeSteps(scanLength >> 3);
  }

  reserveBytes(bytes: number): void {
    this.heapBytes += bytes;
    if (this.heapBytes + this.#cachedBytes > this.limits.heap)
      throw createLimitError("heap", this.limits);
  }

  /** Caches the result of `computeValue` under `key` until a local in one of `slots` changes. */
  memoizeValue<T>(
    key: unknown,
    slots: readonly number[],
    computeValue: (frame: EvaluationFrame) => T,
  ): T {
    this.#cache ??= new Map();
    const cacheEntry = this.#cache.get(key);
    if (cacheEntry && slots.every((slot, index) => this.locals[slot] === cacheEntry.locals[index]))
      return cacheEntry.value as T;
    const { heapBytes: previousHeapBytes } = this;
    const value = computeValue(this);
    const bytes = this.heapBytes - previousHeapBytes;
    this.#cache.set(key, { value, bytes, locals: slots.map((slot) => this.locals[slot]) });
    this.#cachedBytes += bytes - (cacheEntry?.bytes ?? 0);
    this.heapBytes = previousHeapBytes;
    return value;
  }
}

interface MemoizedValue {
  readonly value: unknown;
  readonly bytes: number;
  readonly locals: readonly unknown[];
}

export type Evaluator = (frame: EvaluationFrame) => ExpressionValue;

/**
 * A run-time error of an expression, such as division by zero. As in standard CEL, `&&`, `||`,
 * `all` and `exists` suppress it if another operand determines the result; they never suppress a
 * `Halt`. It does not extend `Error`, because a filter may throw one per object and capturing a
 * stack trace is slow.
 */
export class ExpressionError {
  readonly span: Span;
  readonly message: string;
  readonly fix: string | undefined;

  constructor(span: Span, message: string, fix?: string) {
    this.span = span;
    this.message = message;
    this.fix = fix;
  }
}

export function tryEvaluate<T>(
  evaluator: (frame: EvaluationFrame) => T,
  frame: EvaluationFrame,
): T | ExpressionError {
  try {
    return evaluator(frame);
  } catch (error) {
    if (error instanceof ExpressionError) return error;
    throw error;
  }
}
