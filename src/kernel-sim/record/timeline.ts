import type { Json } from "../json";
import type { SourceLocation } from "../problem";
import type { Edit } from "../store/edit-set";
import type { LogLine } from "./record";

/**
 * One event of an Act. Timelines are not stored; evaluating with `trace` produces one. The field
 * names are public: the library and `replay --json` return them.
 */
export type TimelineEvent = { readonly place?: SourceLocation } & (
  | {
      readonly type: "read";
      readonly kind: string;
      readonly how: "get" | "find" | "list" | "count";
      readonly id?: string;
      /** The number of matching objects; `sample` holds the first few. */
      readonly count: number;
      readonly sample: readonly Json[];
    }
  /** One staged write. `squashEdits` of the writes so far gives the edit-set so far. */
  | { readonly type: "edit"; readonly edit: Edit }
  /** A Call starts, or its result is delivered. `call` is an index into the record's `calls`. */
  | { readonly type: "call" | "answer"; readonly call: number }
  | ({ readonly type: "log" } & LogLine)
  | { readonly type: "validation"; readonly text: string; readonly failure?: string }
  /** A recipe step starts. The events until the next step belong to it. */
  | {
      readonly type: "step";
      readonly recipe: string;
      readonly label: string;
      /** The iteration of each enclosing loop, outermost first. */
      readonly turns: readonly number[];
      /** Set after the step has run: the value that it bound, or the branch that it took. */
      value?: Json;
      /** The value of each of its expressions, by field: `be`, `with.id`. */
      fields?: Record<string, Json>;
    }
);
