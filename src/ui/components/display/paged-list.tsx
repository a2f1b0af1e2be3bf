import { useState, type ReactNode } from "react";

interface PagedListProps<T> {
  readonly items: readonly T[];
  /** The number of items that are initially visible. */
  readonly initialCount: number;
  /** The element that wraps each item. Default: `li`. */
  readonly as?: "li" | "div";
  readonly children: (item: T) => ReactNode;
}

/** Renders the first `initialCount` items, and a link that shows more. */
export function PagedList<T>({
  items,
  initialCount,
  as: Item = "li",
  children,
}: PagedListProps<T>): ReactNode {
  const [visibleCount, setVisibleCount] = useState(initialCount);
  return (
    <>
      {items.slice(0, visibleCount).map((item, index) => (
        <Item key={index}>{children(item)}</Item>
      ))}
      {items.length > visibleCount && (
        <Item>
          <button
            type="button"
            className="link"
            onClick={() => setVisibleCount(visibleCount + 4 * initialCount)}
          >
            {(items.length - visibleCount).toLocaleString("en")} more
          </button>
        </Item>
      )}
    </>
  );
}
