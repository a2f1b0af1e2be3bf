import type {
  ActRecord,
  Call,
  Definitions,
  EditSet,
  ConfigResult,
  Json,
  Limits,
  Problem,
  QueryResult,
  Row,
  TablePage,
  TableRequest,
} from "../../kernel-sim";
import type { Recipe } from "../../recipes";
import type { Pause, StepQuery } from "../../worker-sandbox";
import type { Files } from "../../workspace";
import type { TypeCheckResult } from "../../languages";
import type { TypeChecker } from "../../languages/typescript";
import type { Deployment, Journal, PortableRecord } from "../../journal";
import type { DeployOptions, DeploymentPreview, DeploymentReview } from "../deployments/reports";
import type { PropChange, HistoryPage, HistoryQuery, ObjectChange } from "./history-results";
import type {
  ActionRequest,
  CallOptions,
  PositionSpecifier,
  RequestOptions,
  PreviewOptions,
  Settings,
} from "./options";
import type {
  BacktestResult,
  BacktestOptions,
  TestOptions,
  ForkOverride,
  Replay,
  ReplayOptions,
  PreviewResult,
  TestResult,
} from "./reports";

/** One version of a workspace, with the definitions that could be parsed. */
export interface SessionWorkspace {
  /** The content hash of `files`. */
  readonly version: string;
  readonly files: Files;
  readonly definitions: Definitions;
  readonly recipes: ReadonlyMap<string, Recipe>;
  /** The paths of the files in `tests/` that could be parsed. */
  readonly tests: readonly string[];
  /** Problems in the manifest, recipes and tests. `check` also reports data and type problems. */
  readonly problems: readonly Problem[];
  /**
   * The drivers that cannot be live, because this version was deployed by another process and sends
   * requests or secrets to an origin that the session's own files do not.
   */
  readonly redirectedDrivers: readonly string[];
}

export type SessionEvent =
  /** The files changed. */
  | { readonly type: "workspace"; readonly workspace: SessionWorkspace }
  /**
   * Acts were applied. Those of other hosts are detected by `refreshPosition` or the next request.
   */
  | { readonly type: "position"; readonly position: number }
  /** The journal stored a deployment, or the record of an unapplied Act that made a live Call. */
  | { readonly type: "history" }
  /** The journal was removed, restored or replaced, and the session now uses its new content. */
  | { readonly type: "replaced" };

/**
 * One workspace and its journal: the whole API that front ends use.
 *
 * A method that runs an Act resolves with its record for every outcome. Any other expected failure,
 * such as an unknown id or an invalid query, rejects with a `Halt`. Every request can reject with
 * `stopped` if `options.signal` aborts or the session is closed, and with `failed` if the journal
 * is unavailable.
 *
 * Results are redacted for `options.principal` (default: `"owner"`).
 */
export interface Session {
  readonly workspace: SessionWorkspace;
  /** The number of applied Acts, as last read from the journal. */
  readonly position: number;
  readonly settings: Settings;
  readonly journal: Journal;
  readonly checker: TypeChecker;

  /**
   * Makes `files` the current version. Later requests wait for it to load. Data is loaded on first
   * use, and stays cached while only code changes. `checked` (default: `false`) asserts that every
   * Function type-checks, as in a built-in example.
   */
  setFiles(files: Files, options?: { readonly checked?: boolean }): Promise<SessionWorkspace>;
  /** Merges `settings` into the session's settings. */
  configure(settings: Settings): void;
  /**
   * Returns the effective limits: settings override the workspace, which overrides the defaults.
   */
  getLimits(options?: RequestOptions): Limits;
  /** Detects Acts applied by another tab or process, and returns the position. */
  refreshPosition(): Promise<number>;
  /**
   * Resolves if Acts can be served: the journal can be read and written, and the objects load.
   * @throws {Halt} With the cause, otherwise.
   */
  assertHealthy(): Promise<void>;
  /** Returns a function that unsubscribes `listener`. */
  subscribe(listener: (event: SessionEvent) => void): () => void;

  /**
   * Returns every problem in the files, the data, the applied edits and the Functions' types. Data
   * and edits are checked only if the principal may read all objects.
   *
   * @param options `types: false` skips the type check. Default: `true`.
   * @throws {Halt} `stopped` if `options.signal` aborts. Workspace problems are returned, not
   * thrown.
   */
  check(options?: RequestOptions & { readonly types?: boolean }): Promise<readonly Problem[]>;

  /** Returns the type-check result of each of `functionNames`. Results are cached by content. */
  getTypeCheckResults(
    functionNames: readonly string[],
    options?: RequestOptions,
  ): Promise<ReadonlyMap<string, TypeCheckResult>>;

  /**
   * Evaluates an Act without committing it. Only its live Calls are stored. A failure of the Act,
   * such as an unknown Action or an invalid input, is reported in `record.outcome` and
   * `record.errors`.
   *
   * @param request `action` may be a built-in Action. The input of `history.revert` is `{ act }`:
   * the id of an applied Act or the name of a snapshot.
   * @throws {Halt} `invalid` if `options.time` is not a datetime (`bad-value`), or `options.at`
   * does not identify a position (`unknown-position`, `unknown-record`).
   */
  preview(request: ActionRequest, options?: PreviewOptions): Promise<PreviewResult>;
  /**
   * Commits a preview without sending any Call again. `owner` applies it as the record's principal;
   * any other principal applies it as itself. Applying twice returns the first commit.
   *
   * @param preview The id of a preview that this session or the journal holds, or an external
   * record, which is untrusted and is re-evaluated.
   * @returns The record, with `applied: true` or with `errors`: for example `conflict` if the
   * result has changed since the preview, `refused` if a mock is not allowed by `mock`, or
   * `invalid` if the preview is not appliable.
   * @throws {Halt} `invalid` if the id is unknown (`unknown-record`) or the record is malformed
   * (`not-a-record`, `unknown-format`).
   */
  apply(preview: string | object, options?: RequestOptions): Promise<ActRecord>;
  /**
   * Previews and applies in one step, and re-evaluates if other Acts commit first. Live writes are
   * approved unless `options.approve` declines them.
   *
   * @param options A repeat with the same `idempotencyKey` and principal returns the first commit.
   * With a different `action` or `input`, its outcome is `conflict` (`idempotency-key-reused`).
   * Default: no key.
   * @returns The record, with `applied: true` or with `errors`.
   * @throws {Halt} `invalid` if `options.time` is not a datetime (`bad-value`).
   */
  act(
    request: ActionRequest,
    options?: CallOptions & { readonly idempotencyKey?: string },
  ): Promise<ActRecord>;
  /**
   * Makes one Call, mocked or live, as a separate Act that cannot be applied.
   * @throws {Halt} `invalid` if `op` is unknown, or the Act's outcome if the Call has no result.
   */
  tryOp(op: string, input: Json, options?: CallOptions): Promise<Call>;

  /**
   * Evaluates an Action as configuration: on the data files only, with no Calls, clock or
   * randomness.
   */
  evaluateConfig(
    request: ActionRequest,
    options?: RequestOptions & { readonly render?: string },
  ): Promise<ConfigResult>;

  /**
   * Evaluates `expression` and returns its `value` and `type`. Objects in the value are plain rows.
   *
   * @throws {Halt} `invalid` if `expression`, `options.at` or `options.time` is invalid; `denied`
   * if it reads data that the principal may not read; `limit` if it exceeds a limit; `failed` on a
   * run-time error.
   */
  query(expression: string, options?: ReadOptions): Promise<QueryResult>;
  /** Returns one page of a kind's objects. */
  getTablePage(request: TableRequest, options?: ReadOptions): Promise<TablePage>;

  /**
   * Yields all the current objects of each kind in order, in batches of a few megabytes.
   * @throws {Halt} `denied` unless the principal may read all objects.
   */
  readObjects(options?: RequestOptions): AsyncIterable<{ kind: string; rows: readonly Row[] }>;

  /**
   * Returns what deploying `options.files` (default: the current version) would do to the objects.
   * @throws {Halt} `denied` unless the principal may read all objects.
   */
  previewDeployment(
    options?: RequestOptions & { readonly files?: Files },
  ): Promise<DeploymentPreview>;
  /**
   * Compares the workspace's files with the journal's active version: definitions, authority, the
   * edit-set of the data files, the tests, and a backtest of the newest 200 Acts.
   *
   * @param options `apply` activates the version and pins the journal. `rollback` takes the
   * previously active version instead of the files.
   * @returns The review. Its `outcome` is `invalid` if the version does not check or does not fit
   * the objects, and `conflict` if another deployment commits during the review.
   * @throws {Halt} `denied` unless the principal is `owner`; `invalid` if there is no version to
   * roll back to (`unknown-version`).
   */
  deploy(options?: DeployOptions): Promise<DeploymentReview>;
  /** Deploys the current version with no review, unless it is active or the journal is pinned. */
  commitDeployment(cause: "serve" | "export"): Promise<Deployment | undefined>;
  /**
   * Returns deployments, newest first.
   *
   * @param query At most `limit` deployments, with a number below `before`. Default: all.
   * @throws {Halt} `denied` unless the principal may read all objects.
   */
  listDeployments(
    query?: { readonly limit?: number; readonly before?: number },
    options?: RequestOptions,
  ): Promise<readonly Deployment[]>;
  /** Returns the first 1,000 edits of a deployment. */
  getDeploymentEdits(number: number, options?: RequestOptions): Promise<EditSet>;

  /**
   * Returns one page of record summaries, newest first: applied Acts, and unapplied Acts that made
   * a live Call.
   *
   * @param query Default: the newest 50 records of all Actions.
   * @throws {Halt} `invalid` if `query.after` is not a valid cursor (`bad-argument`).
   */
  history(query?: HistoryQuery, options?: RequestOptions): Promise<HistoryPage>;
  /** Returns the applied changes to one object, newest first. Default `limit`: 200. */
  getObjectHistory(
    kind: string,
    id: string,
    options?: RequestOptions & { readonly limit?: number },
  ): Promise<readonly ObjectChange[]>;
  /** Returns the Act that last changed `prop`, with the write's location, or `null` if none has. */
  findLastChange(
    kind: string,
    id: string,
    prop: string,
    options?: RequestOptions,
  ): Promise<PropChange | null>;
  /**
   * Returns a journalled record or a cached preview.
   *
   * @param id The Act's id. A principal that may read every Act can also pass a unique prefix, of
   * at least 4 characters, of a journalled id.
   * @throws {Halt} `invalid` (`unknown-record`) if `id` is unknown or ambiguous, or the principal
   * may not access the Act.
   */
  record(id: string, options?: RequestOptions): Promise<ActRecord>;
  /**
   * Returns the workspace at `version`.
   * @throws {Halt} `invalid` if `version` is not current, and is in neither the journal nor a
   * cached preview.
   */
  getWorkspaceVersion(version: string): Promise<SessionWorkspace>;

  /**
   * Re-evaluates a record without sending any Call, and compares the results. A mismatch resolves
   * with `outcome: "diverged"` and the first `difference`.
   *
   * @param source An id or an external record. A portable record includes its code and data, so it
   * replays in a session with no files.
   * @throws {Halt} `invalid` if the id is unknown (`unknown-record`), the record is malformed
   * (`not-a-record`, `unknown-format`) or its version is not available (`unknown-version`);
   * `denied` if the principal may not access an external record (`not-your-record`).
   */
  replay(source: string | object, options?: ReplayOptions): Promise<Replay>;
  /**
   * Replays up to one statement and returns its variables, or `null` if the Act runs no Function.
   */
  replayToStep(
    source: string | object,
    query: StepQuery,
    options?: ReplayOptions,
  ): Promise<Pause | null>;
  /**
   * Replays with the result of one Call replaced by `forkOverride`, or with none replaced if it is
   * `undefined`. The new evaluation has its own id and cannot be applied.
   * @throws {Halt} `invalid` if `forkOverride.call` is out of range, and as `replay` does.
   */
  fork(
    source: string | object,
    forkOverride: ForkOverride | undefined,
    options?: ReplayOptions & CallOptions,
  ): Promise<Replay>;
  /**
   * Replays every applied Act, or those of `options.actions`. `options.current` uses the current
   * code.
   */
  backtest(options?: BacktestOptions): Promise<BacktestResult>;
  /**
   * Returns the record with the sources and data that it depends on, verified by a replay.
   * @throws {Halt} `diverged` if that replay differs; `denied` if the principal may not read all
   * the data.
   */
  exportRecord(source: string | object, options?: RequestOptions): Promise<PortableRecord>;

  /** Runs the tests in `options.files` (default: all). The journal is not used. */
  runTests(options?: TestOptions): Promise<readonly TestResult[]>;
  /** Returns the YAML of a test that expects this record's results. */
  generateTest(source: string | object, options?: RequestOptions): Promise<string>;

  /**
   * Aborts running requests, terminates the workers and closes the journal. Later requests reject
   * with `stopped`.
   */
  close(): Promise<void>;
}

export interface ReadOptions extends RequestOptions {
  /** The position to read at. Default: the current objects, with any pending deployment. */
  readonly at?: PositionSpecifier;
  /** The ISO 8601 datetime that `now` and `today` are based on. Default: the current time. */
  readonly time?: string;
}
