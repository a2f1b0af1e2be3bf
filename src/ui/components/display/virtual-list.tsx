import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef, type ReactNode } from "react";

interface VirtualListProps {
  readonly label: string;
  readonly count: number;
  /** In pixels. Each row is measured once it is rendered. */
  readonly estimatedRowHeight: number;
  readonly children: (index: number) => ReactNode;
}

/** A list that renders only the visible rows. Fills its parent, or the free space of a `.pane`. */
export function VirtualList({
  label,
  count,
  estimatedRowHeight,
  children,
}: VirtualListProps): ReactNode {
  const scrollElementRef = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- the page does not use React Compiler
  const virtualizer = useVirtualizer({
    count,
    estimateSize: () => estimatedRowHeight,
    getScrollElement: () => scrollElementRef.current,
    overscan: 6,
  });
  const rows = virtualizer.getVirtualItems();
  return (
    <div
      ref={scrollElementRef}
      className="virtual-list"
      role="group"
      aria-label={label}
      tabIndex={0}
    >
      <ul style={{ height: virtualizer.getTotalSize(), paddingTop: rows[0]?.start }}>
        {rows.map(({ index }) => (
          <li
            key={index}
            ref={virtualizer.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={count}
          >
            {children(index)}
          </li>
        ))}
      </ul>
    </div>
  );
}
