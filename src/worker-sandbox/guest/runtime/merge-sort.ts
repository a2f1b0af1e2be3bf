export type Comparator = (a: unknown, b: unknown) => number;

const MAX_INSERTION_SORT_LENGTH = 8;

/**
 * A stable, in-place sort. Records depend on the sequence of comparisons, so it must not change.
 */
export function mergeSort(items: unknown[], comparator: Comparator): void {
  sortRange(
    items.length > MAX_INSERTION_SORT_LENGTH ? items.slice() : items,
    items,
    0,
    items.length,
    comparator,
  );
}

/**
 * Sorts a range of `target`. `source` must start with the same items in that range. Depth-first,
 * for cache locality.
 */
function sortRange(
  source: unknown[],
  target: unknown[],
  startIndex: number,
  endIndex: number,
  comparator: Comparator,
): void {
  if (endIndex - startIndex <= MAX_INSERTION_SORT_LENGTH)
    return insertionSort(target, startIndex, endIndex, comparator);
  const middleIndex = startIndex + (1 << (31 - Math.clz32(endIndex - startIndex - 1)));
  sortRange(target, source, startIndex, middleIndex, comparator);
  sortRange(target, source, middleIndex, endIndex, comparator);

  let leftIndex = startIndex;
  let rightIndex = middleIndex;
  let outputIndex = startIndex;
  if (comparator(source[middleIndex], source[middleIndex - 1]) < 0) {
    while (leftIndex < middleIndex && rightIndex < endIndex) {
      target[outputIndex++] =
        comparator(source[rightIndex], source[leftIndex]) < 0
          ? source[rightIndex++]
          : source[leftIndex++];
    }
  }
  while (leftIndex < middleIndex) target[outputIndex++] = source[leftIndex++];
  while (rightIndex < endIndex) target[outputIndex++] = source[rightIndex++];
}

function insertionSort(
  items: unknown[],
  startIndex: number,
  endIndex: number,
  comparator: Comparator,
): void {
  for (let i = startIndex + 1; i < endIndex; i++) {
    const item = items[i];
    let insertIndex = i;
    for (; insertIndex > startIndex && comparator(item, items[insertIndex - 1]) < 0; insertIndex--)
      items[insertIndex] = items[insertIndex - 1];
    items[insertIndex] = item;
  }
}
