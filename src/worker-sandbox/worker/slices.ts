/**
 * Part of a long list. Cloning a message blocks the thread, so long lists are sent in several
 * messages.
 */
export interface MessageSlice {
  /** The keys that lead to the list. */
  readonly path: readonly string[];
  readonly items: readonly unknown[];
}

export const SLICE_LENGTH = 2000;
/** The greatest depth of an edit-set in a message: in the input of a re-evaluated revert. */
const MAX_SEARCH_DEPTH = 5;
/** A longer list holds edits, Calls or rows, and is not searched for nested long lists. */
const MAX_SEARCHED_LIST_LENGTH = 100;

type Container = Record<string, unknown>;

/**
 * Returns `message` with each long list truncated, and the remaining items as slices. Does not
 * mutate `message`.
 */
export function splitMessage<T>(message: T): { first: T; rest: MessageSlice[] } {
  const remainingSlices: MessageSlice[] = [];
  const path: string[] = [];

  function truncateLists(value: Container | unknown[]): object {
    if (Array.isArray(value) && value.length > SLICE_LENGTH) {
      for (let offset = SLICE_LENGTH; offset < value.length; offset += SLICE_LENGTH)
        remainingSlices.push({
          path: [...path],
          items: value.slice(offset, offset + SLICE_LENGTH),
        });
      return value.slice(0, SLICE_LENGTH);
    }
    if (
      path.length === MAX_SEARCH_DEPTH ||
      (Array.isArray(value) && value.length > MAX_SEARCHED_LIST_LENGTH)
    )
      return value;
    let copiedContainer: object | undefined;
    for (const key of Object.keys(value)) {
      const child = (value as Container)[key];
      if (!isPlainContainer(child)) continue;
      path.push(key);
      const truncatedChild = truncateLists(child);
      path.pop();
      if (truncatedChild === child) continue;
      copiedContainer ??= Array.isArray(value) ? [...value] : { ...value };
      (copiedContainer as Container)[key] = truncatedChild;
    }
    return copiedContainer ?? value;
  }

  return {
    first: isPlainContainer(message) ? (truncateLists(message) as T) : message,
    rest: remainingSlices,
  };
}

/**
 * Appends the slices in `remainingSlices` to their lists in `truncatedMessage`, which it mutates.
 */
export function joinMessage<T>(truncatedMessage: T, remainingSlices: readonly MessageSlice[]): T {
  for (const { path, items } of remainingSlices) {
    const targetArray = path.reduce<unknown>(
      (container, key) => (container as Container)[key],
      truncatedMessage,
    );
    (targetArray as unknown[]).push(...items);
  }
  return truncatedMessage;
}

function isPlainContainer(value: unknown): value is Container | unknown[] {
  return (
    typeof value === "object" &&
    value !== null &&
    (Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype)
  );
}
