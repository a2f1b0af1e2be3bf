import {
  CircleHelp,
  Pencil,
  Play,
  Plus,
  Repeat,
  Send,
  ShieldCheck,
  Split,
  SquareFunction,
  Trash2,
  Variable,
  type LucideIcon,
} from "lucide-react";
import { getExpressionText, isObject, formatValueForError, type Json } from "../../../kernel-sim";
import type { StepSignature, StepType } from "../../../recipes";
import { getFieldText, type StepOutline } from "../../../recipes/edits";
import type { Tone } from "../../components";

export type StepCategory = Exclude<StepType, "do" | "run"> | StepSignature["category"] | "unknown";

export const STEP_APPEARANCES: Readonly<
  Record<StepCategory, { icon: LucideIcon; tone: Tone; label: string }>
> = {
  let: { icon: Variable, tone: "info", label: "Let" },
  require: { icon: ShieldCheck, tone: "warning", label: "Require" },
  if: { icon: Split, tone: "accent", label: "If" },
  for: { icon: Repeat, tone: "accent", label: "For each" },
  create: { icon: Plus, tone: "success", label: "Create" },
  update: { icon: Pencil, tone: "success", label: "Update" },
  delete: { icon: Trash2, tone: "danger", label: "Delete" },
  call: { icon: Send, tone: "call", label: "Call" },
  function: { icon: SquareFunction, tone: "info", label: "Run" },
  action: { icon: Play, tone: "accent", label: "Do" },
  unknown: { icon: CircleHelp, tone: "neutral", label: "Do" },
};

export function getStepCategory(
  { type }: StepOutline,
  signature: StepSignature | undefined,
): StepCategory {
  return type === "do" || type === "run" || type === undefined
    ? (signature?.category ?? "unknown")
    : type;
}

/** Returns a short title, such as `Update Product` or `For each line`. */
export function getStepTitle(step: StepOutline, signature: StepSignature | undefined): string {
  const { type } = step;
  if (type === undefined) return "Unknown step";
  const { label } =
    STEP_APPEARANCES[type === "run" ? "function" : getStepCategory(step, signature)];
  if (type === "if" || type === "require") return label;
  return `${label} ${signature && "kind" in signature ? signature.kind : getFieldText(step, type)}`;
}

/** Returns the step's expression or arguments, as code. */
export function getStepDetail(step: StepOutline): string {
  const { type, raw } = step;
  if (type === "let") return getFieldText(step, "be");
  if (type === "for") return getFieldText(step, "in");
  return type === "if" || type === "require"
    ? getFieldText(step, type)
    : summarizeTemplate(raw.with);
}

/** Formats a template on one line, with expressions unquoted and literals as JSON. */
export function summarizeTemplate(value: Json | undefined): string {
  if (value === undefined) return "";
  if (!isObject(value)) return getExpressionText(value) ?? formatValueForError(value, 40);
  // Sort `id` last: the changed props are more informative.
  const entries = Object.entries(value).toSorted(
    ([leftKey], [rightKey]) => Number(leftKey === "id") - Number(rightKey === "id"),
  );
  return entries.map(([key, member]) => `${key}: ${summarizeTemplate(member)}`).join(", ");
}
