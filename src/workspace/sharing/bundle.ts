import type { JsonObject, SourceLocation, Problem } from "../../kernel-sim";
import type { Files } from "../files";

/** The contents of a link or a zip. */
export interface WorkspaceBundle {
  readonly files: Files;
  readonly journal?: JournalExport;
  readonly opening?: InitialView;
  /**
   * Warnings about content of the zip or directory that was omitted. They must be shown to the
   * user.
   */
  readonly leftOut?: readonly Problem[];
}

/** The parts of a journal export that a bundle reads. The journal validates the rest on import. */
export interface JournalExport {
  readonly format: number;
  readonly applied: readonly { readonly id: string }[];
  readonly attempts: readonly { readonly id: string }[];
  /** Absent in format 1. */
  readonly deployments?: readonly object[];
  readonly exportedFiles?: readonly object[];
  /** For each version, its paths, each with the key of its text in `files`. */
  readonly versions: Readonly<Record<string, readonly (readonly [path: string, key: string])[]>>;
  readonly files: Readonly<Record<string, string>>;
}

/** The view to display when a workspace opens. */
export interface InitialView {
  readonly file?: string;
  readonly action?: string;
  readonly input?: JsonObject;
  readonly principal?: string;
  /** The Act that the sender had open: its id in the journal, or a standalone record. */
  readonly act?: string | StandaloneRecord;
  /** The sender's selection on that Act's timeline. */
  readonly selection?: {
    readonly event: number;
    readonly step?: number;
    readonly place?: SourceLocation;
  };
}

/** A record with its own sources and objects. Replay checks the rest. */
export interface StandaloneRecord {
  readonly workspace: {
    readonly files: Readonly<Record<string, string>>;
    readonly objects: Readonly<Record<string, readonly unknown[]>>;
  };
}
