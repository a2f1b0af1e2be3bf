import type { Deployment } from "../../journal";
import type { Outcome, Problem } from "../../kernel-sim";
import type { DataPreview } from "../../worker-sandbox";
import type { AuthorityChange, DefinitionChange } from "../../workspace/compare";
import type { RequestOptions } from "../session/options";

/** What deploying a version would do to the current objects. */
export interface DeploymentPreview extends DataPreview {
  readonly version: string;
  /** Absent while the journal has no deployment. */
  readonly activeVersion?: string;
  readonly pinned: boolean;
}

export interface DeployOptions extends RequestOptions {
  /** Activates the version and pins the journal. Default: `false`, which only reviews it. */
  readonly apply?: boolean;
  /** Deploys the previously active version instead of the session's files. Default: `false`. */
  readonly rollback?: boolean;
}

/** The review of a release. Failed tests and backtest differences do not prevent it. */
export interface DeploymentReview extends DeploymentPreview {
  /** `invalid` if the version does not check or does not fit the objects. */
  readonly outcome: Outcome;
  readonly applied: boolean;
  /** The new journal entry. Absent if the journal was already pinned to this version. */
  readonly deployment?: Deployment;
  readonly definitions: readonly DefinitionChange[];
  readonly authority: readonly AuthorityChange[];
  readonly tests: {
    readonly total: number;
    readonly failed: readonly { readonly file: string; readonly failures: readonly Problem[] }[];
  };
  /** The newest Acts, replayed on this version. */
  readonly backtest: {
    readonly total: number;
    readonly diverged: readonly {
      readonly id: string;
      readonly action: string;
      readonly difference: Problem;
    }[];
  };
}
