import {
  ArrowUpRight,
  Eye,
  Flag,
  Pencil,
  ShieldCheck,
  SquareTerminal,
  Workflow,
  type LucideIcon,
} from "lucide-react";
import type { SourceLocation } from "../../../kernel-sim";
import type { Tone } from "../../components";
import type { TimelineEntry } from "./entries";

export const CATEGORY_STYLES: Readonly<
  Record<TimelineEntry["category"], { label: string; icon: LucideIcon; tone: Tone }>
> = {
  read: { label: "Reads", icon: Eye, tone: "info" },
  edit: { label: "Edits", icon: Pencil, tone: "warning" },
  call: { label: "Calls", icon: ArrowUpRight, tone: "call" },
  log: { label: "Logs", icon: SquareTerminal, tone: "neutral" },
  validation: { label: "Validations", icon: ShieldCheck, tone: "success" },
  step: { label: "Recipe steps", icon: Workflow, tone: "accent" },
  end: { label: "End", icon: Flag, tone: "success" },
};

/** Formats as `840 ms` or `1.25 s`. */
export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000
    ? `${Math.round(milliseconds)} ms`
    : `${(milliseconds / 1000).toFixed(2)} s`;
}

/** Formats as `ship-order.ts:17`. */
export function formatShortLocation({ file = "", line }: SourceLocation): string {
  return `${file.split("/").at(-1)}${line ? `:${line}` : ""}`;
}
