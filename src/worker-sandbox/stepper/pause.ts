import type { SourceLocation } from "../../kernel-sim";

/**
 * Selects the step to pause at. A step is one statement, loop test or arrow function body that is
 * about to run. Steps are numbered from 0 across all Functions of an Act, except those that compute
 * derived props.
 */
export type StepQuery =
  /** The step with this index, or the last step if the index is out of range. */
  | { readonly step: number }
  /** The step during which the timeline event with this index occurred. */
  | { readonly event: number }
  /** The nearest matching step, or else the Act's last (`forward`) or first (`back`) step. */
  | {
      readonly from: number;
      readonly direction: "forward" | "back";
      /**
       * `over` skips the current function's calls; `out` leaves the function. All three modes stop
       * at breakpoints.
       */
      readonly by: "over" | "out" | "breakpoint";
      readonly breakpoints?: readonly Breakpoint[];
    };

export interface Breakpoint {
  readonly file: string;
  readonly line: number;
}

/** The state of an Act just before one step. */
export interface Pause {
  readonly step: number;
  /** The total number of steps in the Act. */
  readonly steps: number;
  readonly location: SourceLocation;
  /** The number of timeline events so far. Their edits form the current edit-set. */
  readonly events: number;
  /** The initialized variables in scope, innermost first. */
  readonly locals: readonly DebuggerVariable[];
  /** Innermost first. After an `await` it starts at the function that was resumed. */
  readonly stack: readonly DebuggerFrame[];
}

export interface DebuggerFrame {
  readonly name: string;
  readonly location: SourceLocation;
}

/** A value as a tree, truncated for display. */
export interface DebuggerVariable {
  readonly name: string;
  /** One line: `42`, `"open"`, `Set(3) { "a", "b", "c" }`. */
  readonly text: string;
  readonly children?: readonly DebuggerVariable[];
  /** The number of children omitted from `children`. */
  readonly omittedCount?: number;
}
