import { Box, Braces, Link2, Sigma, SquareFunction, Tag, type LucideIcon } from "lucide-react";
import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import type { ExpressionCompletion } from "../../../kernel-sim";

const ICONS_BY_CATEGORY: Readonly<Record<ExpressionCompletion["category"], LucideIcon>> = {
  name: Braces,
  kind: Box,
  prop: Tag,
  derived: Sigma,
  link: Link2,
  function: SquareFunction,
  method: SquareFunction,
};

interface CompletionListProps {
  readonly id: string;
  readonly items: readonly ExpressionCompletion[];
  readonly activeIndex: number;
  readonly onPick: (item: ExpressionCompletion) => void;
}

const keepFocus = (event: { preventDefault(): void }): void => event.preventDefault();
const scrollRowIntoView = (row: HTMLElement | null): void =>
  row?.scrollIntoView({ block: "nearest" });

export function CompletionList({ id, items, activeIndex, onPick }: CompletionListProps): ReactNode {
  const description = items[activeIndex]?.description;
  return (
    <Popover.Portal>
      <Popover.Content
        className="floating completions"
        role="presentation"
        align="start"
        sideOffset={4}
        collisionPadding={8}
        onOpenAutoFocus={keepFocus}
        onCloseAutoFocus={keepFocus}
        onMouseDown={keepFocus}
      >
        <ul id={id} role="listbox" aria-label="Completions" tabIndex={-1}>
          {items.map((item, index) => {
            const Icon = ICONS_BY_CATEGORY[item.category];
            const isActive = index === activeIndex;
            return (
              <li
                key={`${item.category} ${item.label}`}
                id={`${id}-${index}`}
                ref={isActive ? scrollRowIntoView : undefined}
                role="option"
                aria-selected={isActive}
                data-selected={isActive}
                className="menu-item"
                onClick={() => onPick(item)}
              >
                <Icon />
                <span className="mono">{item.label}</span>
                <span className="muted small truncate grow">{item.detail}</span>
              </li>
            );
          })}
        </ul>
        {description && <p className="muted small">{description}</p>}
      </Popover.Content>
    </Popover.Portal>
  );
}
