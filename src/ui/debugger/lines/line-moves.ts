import {
  ArrowUpFromDot,
  FastForward,
  RedoDot,
  Rewind,
  UndoDot,
  type LucideIcon,
} from "lucide-react";

export interface LineMove {
  readonly title: string;
  readonly icon: LucideIcon;
  readonly shortcut?: string;
  readonly mode: "over" | "out" | "breakpoint";
  readonly direction: "forward" | "back";
}

/** The moves that span more than one line. Each has a button and a command. */
export const LINE_MOVES: readonly LineMove[] = [
  {
    title: "Run back to a breakpoint",
    icon: Rewind,
    shortcut: "Shift+F8",
    mode: "breakpoint",
    direction: "back",
  },
  {
    title: "Previous line, over calls",
    icon: UndoDot,
    shortcut: "Alt+Shift+Comma",
    mode: "over",
    direction: "back",
  },
  { title: "Step out of this function", icon: ArrowUpFromDot, mode: "out", direction: "forward" },
  {
    title: "Next line, over calls",
    icon: RedoDot,
    shortcut: "Alt+Shift+Period",
    mode: "over",
    direction: "forward",
  },
  {
    title: "Run to the next breakpoint",
    icon: FastForward,
    shortcut: "F8",
    mode: "breakpoint",
    direction: "forward",
  },
];
