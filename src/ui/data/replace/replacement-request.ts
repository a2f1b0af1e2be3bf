import type { Files } from "../../../workspace";
import { openDialog } from "../../store";

export interface ReplacementRequest {
  /** The new text of each replaced data file, by path. */
  readonly changes: Files;
  /** The name of the uploaded file, by the path that it replaces. Default: the path. */
  readonly uploadNames?: ReadonlyMap<string, string>;
  /** Writes `changes`. It is called only if they have no errors and the user confirms. */
  readonly onConfirm: () => void | Promise<void>;
}

/** Shows the diff and the conflicts that replacing data files would cause, before any change. */
export function openReplacementReview(request: ReplacementRequest): void {
  openDialog("replace-data", request);
}
