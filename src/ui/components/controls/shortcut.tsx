import type { ReactNode } from "react";

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

const KEY_NAMES = new Map([
  ["$mod", IS_APPLE ? "⌘" : "Ctrl"],
  ["Alt", IS_APPLE ? "⌥" : "Alt"],
  ["Control", IS_APPLE ? "⌃" : "Ctrl"],
  ["Shift", IS_APPLE ? "⇧" : "Shift"],
  ["Enter", "↵"],
  ["Escape", "Esc"],
  ["Period", "."],
  ["Comma", ","],
  ["Slash", "/"],
  ["ArrowLeft", "←"],
  ["ArrowRight", "→"],
  ["ArrowUp", "↑"],
  ["ArrowDown", "↓"],
]);

/** Displays a key binding such as `$mod+Enter` with the current platform's key labels. */
export function Shortcut({ keys, decorative }: { keys: string; decorative?: boolean }): ReactNode {
  const names = keys.split("+").map((key) => KEY_NAMES.get(key) ?? key.replace(/^(Key|Digit)/, ""));
  return (
    <kbd className="shortcut" aria-hidden={decorative}>
      {names.join(IS_APPLE ? "" : " ")}
    </kbd>
  );
}
