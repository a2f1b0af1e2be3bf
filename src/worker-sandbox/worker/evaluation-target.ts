import type { Checkpoint, ChunkStore, Layout, MergeSources } from "../../dataset";
import type { JsonObject, Problem, Row } from "../../kernel-sim";

/** Identifies a state of the journal's objects. */
export interface ObjectSelector {
  readonly position: number;
  /** The number of the last deployment that changed kinds or data files, or 0 if there is none. */
  readonly epoch: number;
  /**
   * What the version's data files contribute. `"merged"`: their changes, as a pending deployment.
   * `"fallback"`: only the kinds and props that the stored objects lack. Default: nothing.
   */
  readonly dataFiles?: "merged" | "fallback";
}

/** The code version and the objects that a request is evaluated on. */
export interface EvaluationTarget extends ObjectSelector {
  readonly version: string;
  /** A later position of the same epoch to preload, because requests up to it will follow. */
  readonly upTo?: number;
  /**
   * The records of the Acts just before `position`, which saves the worker a request to the host.
   */
  readonly latest?: readonly string[];
  /** Objects to use instead of the journal's. */
  readonly objects?: ObjectOverlay | EmbeddedObjects;
  /** The type errors of each Function, by name. They are valid for the lifetime of `version`. */
  readonly blocked?: ReadonlyMap<string, readonly Problem[]>;
  /** The principal may not read all objects, so an error must not quote a conflict. */
  readonly hidesConflicts?: boolean;
  /** No Function may run, because the workspace is untrusted. */
  readonly inert?: boolean;
  /** The request is about a past Act, so the conflicts of a pending deployment do not block it. */
  readonly past?: boolean;
}

/** A test's changes to the data files, by kind and id; `null` removes an object. */
export interface ObjectOverlay {
  readonly overlay: ReadonlyMap<string, Readonly<Record<string, JsonObject | null>>>;
  readonly file?: string;
}

/** A portable record's objects. */
export interface EmbeddedObjects {
  readonly embedded: Readonly<Record<string, readonly Row[]>>;
  /** Read kinds that `embedded` lacks from the data files, for code that now reads more kinds. */
  readonly fallBackToDataFiles: boolean;
}

/** The host callbacks that a worker uses to load an `EvaluationTarget`. */
export interface HostDataSource extends ChunkStore {
  /**
   * Returns each path of the requested version with its hash, and its text unless the hash is in
   * `cachedHashes`.
   */
  readFiles(
    cachedHashes: readonly string[],
  ): Promise<[path: string, hash: string, text?: string][]>;
  /**
   * Returns the first records of the range, up to a few megabytes. They are stored JSON text, which
   * crosses threads much faster than objects.
   */
  readAppliedActs(afterPosition: number, lastPosition: number): Promise<readonly string[]>;
  /** Returns the newest checkpoint of `epoch` that is not past `lastPosition`. */
  readCheckpoint(epoch: number, lastPosition: number): Promise<Checkpoint>;
  /** Returns the size of the Acts that a store applies before a newer checkpoint replaces it. */
  getMinHistoryBytes(): Promise<number>;
  /** Returns the kinds and props of the newest deployment. */
  readActiveLayout(): Promise<Layout>;
  readDeletedIds: MergeSources["readDeletedIds"];
  isExportedFile(fileHash: string, selector: ObjectSelector): Promise<boolean>;
  /** Returns the id of the last Act that created the object. */
  findCreatingAct(kindNames: readonly string[], id: string): Promise<string | undefined>;
}
