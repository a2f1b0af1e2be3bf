import type { Type } from "../../kernel-sim";
import type { FormatConventions } from "../data/cell/conventions";

/** A file that the user imports. */
export interface UploadedFile {
  /** The file name without a directory: `order_details.csv`. */
  readonly name: string;
  readonly text: string;
}

/** The kind proposed for a file. It is plain data: to correct it, make a modified copy. */
export interface KindProposal extends FormatConventions {
  readonly upload: UploadedFile;
  readonly kind: string;
  /** The workspace path at which the file will be stored. */
  readonly file: string;
  /**
   * The headers of the id columns. If empty, a column of row numbers is added to the stored file.
   */
  readonly key: readonly string[];
  readonly columns: readonly ColumnProposal[];
}

export interface ColumnProposal {
  readonly header: string;
  readonly prop: string;
  /** The link names of a ref are assigned later, by `tryProposals`. */
  readonly type: Type;
  /** Whether the column becomes a prop. False for a column that is used only as the id. */
  readonly included: boolean;
  /** Why the inferred type may differ from the expected one. */
  readonly warning?: string;
  /** The first few distinct cells. */
  readonly samples: readonly string[];
  /** All distinct cells, if there are few enough for an enum. */
  readonly choices?: readonly string[];
}
