import { create } from "zustand";
import type { Problem } from "../../kernel-sim";

/** Notices about the user's work. Each is displayed until it is resolved or dismissed. */
export interface PersistenceNotices {
  /** Why edits are not being stored. */
  readonly saveError?: Problem;
  /** Why a link, a file or a directory failed to open. */
  readonly openError?: Problem;
  /** What was skipped when this workspace was imported from a zip or a directory. */
  readonly skippedFiles?: readonly Problem[];
  readonly conflict?: { readonly path: string; readonly copyPath: string };
  /** The workspace that was just moved to the trash. */
  readonly deletedWorkspace?: { readonly id: string; readonly name: string };
  /** Switches to a newer release that is ready. */
  readonly applyUpdate?: () => Promise<void>;
}

export const useNotices = create<PersistenceNotices>(() => ({}));

export const setNotices: (notices: PersistenceNotices) => void = useNotices.setState;
