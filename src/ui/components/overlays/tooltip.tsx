import { Tooltip as RadixTooltip } from "radix-ui";
import type { FocusEvent, ReactElement, ReactNode } from "react";
import { Shortcut } from "../controls/shortcut";

interface TooltipProps {
  readonly text: ReactNode;
  readonly shortcut?: string;
  readonly children: ReactElement;
}

/** Suppresses the tooltip when focus is restored after a dialog or menu closes. */
function ignoreRestoredFocus(event: FocusEvent): void {
  if (event.relatedTarget === null) event.preventDefault();
}

export function Tooltip({ text, shortcut, children }: TooltipProps): ReactNode {
  return (
    <RadixTooltip.Root>
      <RadixTooltip.Trigger asChild onFocus={ignoreRestoredFocus}>
        {children}
      </RadixTooltip.Trigger>
      <RadixTooltip.Portal>
        <RadixTooltip.Content className="tooltip" sideOffset={6} collisionPadding={8}>
          {text}
          {shortcut && <Shortcut keys={shortcut} />}
        </RadixTooltip.Content>
      </RadixTooltip.Portal>
    </RadixTooltip.Root>
  );
}
