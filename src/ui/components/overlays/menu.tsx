import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu, Popover as RadixPopover } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { runWithErrorToast } from "../../store";
import { Shortcut } from "../controls/shortcut";

interface FloatingProps {
  /** The button that opens it. */
  readonly trigger: ReactElement;
  readonly align?: "start" | "center" | "end";
  readonly open?: boolean;
  readonly onOpenChange?: (isOpen: boolean) => void;
  readonly children: ReactNode;
}

export function Menu({
  trigger,
  align = "start",
  children,
  ...openStateProps
}: FloatingProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false} {...openStateProps}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="floating menu"
          align={align}
          sideOffset={4}
          collisionPadding={8}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface MenuItemProps {
  readonly icon?: LucideIcon;
  readonly shortcut?: string;
  readonly checked?: boolean;
  readonly danger?: boolean;
  readonly disabled?: boolean;
  /** If it throws or rejects, the error is shown in a toast. */
  readonly onSelect: () => unknown;
  readonly children: ReactNode;
}

export function MenuItem(props: MenuItemProps): ReactNode {
  const { icon: Icon, shortcut, checked, danger, disabled, onSelect, children } = props;
  return (
    <DropdownMenu.Item
      className="menu-item"
      data-danger={danger}
      disabled={disabled}
      aria-current={checked}
      onSelect={() => void runWithErrorToast(onSelect)}
    >
      {Icon && <Icon />}
      <span className="grow truncate">{children}</span>
      {checked && <Check />}
      {shortcut && <Shortcut keys={shortcut} decorative />}
    </DropdownMenu.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <DropdownMenu.Label className="menu-label caption">{children}</DropdownMenu.Label>;
}

export function MenuSeparator(): ReactNode {
  return <DropdownMenu.Separator className="menu-separator" />;
}

/** A small panel of any content, beside its trigger. */
export function Popover(props: FloatingProps & { label: string }): ReactNode {
  const { trigger, label, align = "start", children, ...openStateProps } = props;
  return (
    <RadixPopover.Root {...openStateProps}>
      <RadixPopover.Trigger asChild>{trigger}</RadixPopover.Trigger>
      <RadixPopover.Portal>
        <RadixPopover.Content
          className="floating popover"
          aria-label={label}
          align={align}
          sideOffset={4}
          collisionPadding={8}
        >
          {children}
        </RadixPopover.Content>
      </RadixPopover.Portal>
    </RadixPopover.Root>
  );
}
