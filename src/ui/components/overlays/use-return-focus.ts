import { useState } from "react";

/**
 * Returns a function that restores focus to the element that opened the overlay, unless another
 * element has focus.
 */
export function useReturnFocus(): () => void {
  const [openerElement] = useState(() => {
    // A menu item is unmounted by the time the overlay closes, so use the menu's trigger.
    const triggerId = document.activeElement
      ?.closest("[role=menu]")
      ?.getAttribute("aria-labelledby");
    return triggerId ? document.getElementById(triggerId) : document.activeElement;
  });
  return () => {
    if (document.activeElement === document.body && openerElement instanceof HTMLElement)
      openerElement.focus();
  };
}
