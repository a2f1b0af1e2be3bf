import { create } from "zustand";
import type {
  ActionRequest,
  Deployment,
  LiveRequest,
  PositionSpecifier,
  Session,
  Settings,
} from "../../host";
import type {
  ActRecord,
  Definitions,
  EditSet,
  JsonObject,
  SourceLocation,
  Problem,
  TimelineEvent,
} from "../../kernel-sim";
import type { Recipe } from "../../recipes";
import type { Files } from "../../workspace";
import type { TypeCheckResult } from "../../languages";

/** A tab in the editor area. A `Feature` supplies the editor for its `type`. */
export interface EditorTab {
  readonly type: string;
  /** The declaration's name, the path for type `file`, or `""` for a workspace-wide view. */
  readonly name: string;
}

export interface PreviewRequest {
  /** Default: the Action and input in the run panel. */
  readonly actionRequest?: ActionRequest;
  /** The recipe step after which to stop. */
  readonly until?: string;
  readonly at?: PositionSpecifier;
  /** Resends a live write whose outcome is unknown. */
  readonly resend?: boolean;
}

/** The inputs of a preview, used to detect when it is stale. */
export interface PreviewBasis {
  readonly settings: Settings;
  readonly request: PreviewRequest;
  readonly actionRequest: ActionRequest;
}

/** The Act whose result is displayed. */
export interface DisplayedRun {
  readonly record: ActRecord;
  /** Only a `preview` can be applied or go stale. */
  readonly origin: "preview" | "replay" | "fork" | "test";
  readonly basis?: PreviewBasis;
  /**
   * For a preview, this is set after `record`, because it is built by replay; see
   * `traceCurrentRun`.
   */
  readonly timeline?: readonly TimelineEvent[];
  /**
   * The files that ran. Default: the current files. `revealLocation` opens a file read-only if it
   * differs from the current one.
   */
  readonly files?: Files;
  /** The first difference between a replay and its record. */
  readonly difference?: Problem;
  /** An imported record, which is passed to the session for replay instead of `record.id`. */
  readonly source?: object;
}

/** The selected point in the run, shared by the code editor, the canvas and the diff. */
export interface RunSelection {
  /** An index into the run's timeline; -1 is before its first event. */
  readonly event: number;
  /** The line step, while stepping through a Function. */
  readonly step?: number;
  /** The source location. Default: that of the event. Shared links store it under this name. */
  readonly place?: SourceLocation;
  /** The edit-set at this point. Default: the edits of the events up to and including `event`. */
  readonly edits?: EditSet;
}

/** A summary of what deploying the current files would do. */
export interface PendingDeployment {
  readonly editCounts: Deployment["editCounts"];
  readonly warnings: readonly Problem[];
  /** Whether the journal is pinned, so that applying an Act does not commit the deployment. */
  readonly isPinned: boolean;
}

export interface PageState {
  readonly workspace: { readonly id: string; readonly untrusted: boolean };
  readonly session: Session;
  /**
   * Updated on every keystroke. `version`, `definitions`, `recipes` and `problems` are updated
   * asynchronously.
   */
  readonly files: Files;
  /** The hash of `files`; undefined while the session is loading them. */
  readonly version: string | undefined;
  readonly definitions: Definitions;
  readonly recipes: ReadonlyMap<string, Recipe>;
  /** Problems in the manifest, recipes, tests, data and types. */
  readonly problems: readonly Problem[];
  /** The latest type-check result, by Function name. */
  readonly typeCheckResults: ReadonlyMap<string, TypeCheckResult>;
  readonly position: number;
  /** The number of the latest deployment, or 0. A deployment changes objects, but not `position`. */
  readonly deploymentNumber: number;
  /** Updated after a delay. It is `undefined` before the first deployment. */
  readonly pendingDeployment?: PendingDeployment;
  /**
   * Incremented whenever session results may change: on a change of code, data, journal or
   * settings.
   */
  readonly revision: number;
  readonly settings: Settings;
  readonly principal: string;

  readonly tabs: readonly EditorTab[];
  readonly tab?: EditorTab;
  /** The label of the active bottom pane. */
  readonly pane: string;
  readonly folded: { readonly explorer: boolean; readonly panes: boolean };
  /** The area that is visible on a phone; wider screens show all of them. */
  readonly screen: "explorer" | "editor" | "run" | "panes";
  readonly dialog?: { readonly name: string; readonly argument: unknown };
  /** The last location revealed, as a new object each time. Its editor scrolls to it. */
  readonly revealedLocation?: SourceLocation;
  /** Line numbers, by file path. */
  readonly breakpoints: ReadonlyMap<string, ReadonlySet<number>>;

  /** The Action selected in the run panel. `inputs` holds the input entered for each Action. */
  readonly action: string;
  readonly inputs: ReadonlyMap<string, JsonObject>;
  readonly previewAsTyped: boolean;
  readonly pendingOperation?: "preview" | "apply" | "replay";
  readonly run?: DisplayedRun;
  readonly selection?: RunSelection;
  /** A live write that is awaiting the user's approval. */
  readonly approval?: {
    readonly request: LiveRequest;
    readonly respond: (isApproved: boolean) => void;
  };
}

/**
 * Empty until `openWorkspace` initializes it. No component that selects from it is rendered before
 * then.
 */
export const useRingside = create<PageState>(() => ({}) as PageState);

export const { getState, setState } = useRingside;

export const isWorkspaceOpen = (state: PageState): boolean => "session" in state;

/** Whether the page uses the compact layout for iframes. */
export const IS_EMBEDDED = new URLSearchParams(location.search).has("embed");
