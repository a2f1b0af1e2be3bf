/** The newest state of a journal. Acts and deployments are appended relative to one. */
export interface JournalHead {
  /** The number of commits. A commit is one transaction of Acts, a deployment, or both. */
  readonly sequence: number;
  /** The random id of the last commit. It identifies the journal and its whole history. */
  readonly commitId: string;
  /** The number of applied Acts. */
  readonly position: number;
  /** The total size of their stored records. */
  readonly actBytes: number;
  /** The number of deployments. */
  readonly deployment: number;
  /** The number of the last deployment that changed kinds or data files. */
  readonly epoch: number;
  /** The active version. Absent until the first deployment. */
  readonly version?: string;
  /** Whether only an explicit deployment may change the active version. */
  readonly pinned: boolean;
}

export const EMPTY_HEAD: JournalHead = {
  sequence: 0,
  commitId: "",
  position: 0,
  actBytes: 0,
  deployment: 0,
  epoch: 0,
  pinned: false,
};
