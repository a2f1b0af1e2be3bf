import type { ActSummary } from "../../journal";
import type { Edit, SourceLocation } from "../../kernel-sim";

export interface HistoryQuery {
  /** The maximum number of summaries in the page. Default: 50. */
  readonly limit?: number;
  /** The `next` cursor of the previous page. Default: start at the newest record. */
  readonly after?: string;
  /** Lists only the Acts of this Action. Default: all Actions. */
  readonly action?: string;
}

export interface HistoryPage {
  /** Newest first. A principal that may not read every object gets only its own Acts. */
  readonly records: readonly ActSummary[];
  /** The cursor to pass as `after` for the next page. Absent on the last page. */
  readonly next?: string;
}

export interface ObjectChange {
  readonly act: ActSummary;
  /** An update may have only the props that it changed. */
  readonly edit: Edit;
}

export interface PropChange extends ObjectChange {
  /** The location of the write, in the files of the Act's version. */
  readonly location?: SourceLocation;
  /** The write's index in the Act's timeline. */
  readonly eventIndex?: number;
}
