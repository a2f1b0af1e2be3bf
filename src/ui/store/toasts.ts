import { create } from "zustand";
import { Halt } from "../../kernel-sim";
import { getPageFix } from "./page-fixes";

export interface ToastMessage {
  readonly text: string;
  readonly tone?: "success" | "warning" | "danger";
  /** Such as Undo. */
  readonly action?: { readonly label: string; readonly run: () => unknown };
}

const MAX_VISIBLE_TOASTS = 3;
let nextId = 0;

export const useToasts = create<readonly (ToastMessage & { id: number })[]>(() => []);

export function showToast(message: string | ToastMessage): void {
  const newToast = { ...(typeof message === "string" ? { text: message } : message), id: nextId++ };
  const otherToasts = useToasts.getState().filter(({ text }) => text !== newToast.text);
  useToasts.setState([...otherToasts, newToast].slice(-MAX_VISIBLE_TOASTS), true);
}

export function dismissToast(id: number): void {
  useToasts.setState((toasts) => toasts.filter((entry) => entry.id !== id), true);
}

/** Formats the error's message and fix as one line. */
export function formatErrorMessage(error: unknown): string {
  if (error instanceof Halt)
    return [error.message, ...error.problems.slice(0, 1).map(getPageFix)].join(" ").trim();
  return error instanceof Error ? error.message : String(error);
}

/**
 * Runs `task`. If it throws or rejects, shows the error in a toast (unless the outcome is
 * `stopped`) and returns `undefined`.
 */
export async function runWithErrorToast<T>(task: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await task();
  } catch (error) {
    if (!(error instanceof Halt)) console.error(error);
    else if (error.outcome === "stopped") return undefined;
    showToast({ text: formatErrorMessage(error), tone: "danger" });
    return undefined;
  }
}
