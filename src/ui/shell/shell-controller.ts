import { createStore, type StoreApi } from "zustand";
import { splitEntries, Shell, type ShellReply } from "../../host/shell";
import { getOrInsertComputed } from "../../kernel-sim";
import type { BlockCompletions } from "../../languages/typescript";
import {
  requestApproval,
  runWithErrorToast,
  getState,
  safeLocalStorage,
  getStorageKeys,
  waitForFilesLoaded,
} from "../store";

const MAX_TRANSCRIPT_ITEMS = 100;
const MAX_HISTORY_ENTRIES = 200;

export interface TranscriptItem {
  readonly key: number;
  readonly entry: string;
  /** `undefined` while the entry runs. */
  readonly reply?: ShellReply;
}

export interface ShellPaneState {
  readonly items: readonly TranscriptItem[];
  readonly draft: string;
  /** Previously submitted drafts, oldest first. */
  readonly history: readonly string[];
  readonly abortController?: AbortController;
}

const controllers = new Map<string, ShellController>();

/** Each principal has its own controller, so that none sees another's results or bindings. */
export function getShellController(principal: string): ShellController {
  return getOrInsertComputed(controllers, principal, () => new ShellController(principal));
}

/** The Shell pane's state. It survives unmounting; `draft` and `history` also survive a reload. */
export class ShellController {
  readonly store: StoreApi<ShellPaneState>;
  readonly #principal: string;
  #shell: Shell | undefined;
  #nextItemKey = 0;

  constructor(principal: string) {
    const key = getStorageKeys(getState().workspace.id).shell + principal;
    const storedState = JSON.parse(
      safeLocalStorage.getItem(key) ?? "{}",
    ) as Partial<ShellPaneState>;
    this.#principal = principal;
    this.store = createStore<ShellPaneState>(() => ({
      items: [],
      draft: "",
      history: [],
      ...storedState,
    }));
    this.store.subscribe(({ draft, history }) =>
      safeLocalStorage.setItem(key, JSON.stringify({ draft, history })),
    );
  }

  setDraft(draft: string): void {
    this.store.setState({ draft });
  }

  /** Runs the draft. A pasted script is split into entries like a piped one. */
  async submitDraft(): Promise<void> {
    const { draft, history, abortController } = this.store.getState();
    if (abortController || draft.trim() === "") return;
    const otherEntries = history.filter((entry) => entry !== draft);
    this.store.setState({
      draft: "",
      history: [...otherEntries, draft].slice(-MAX_HISTORY_ENTRIES),
    });
    await this.runScript(draft);
  }

  runScript(script: string): Promise<void> {
    return this.#runEntries(splitEntries([script]), (shell, entry, signal) =>
      shell.submitEntry(entry, signal),
    );
  }

  /** Commits the unapplied edits, accepting the mock results of `mockedDrivers` as real. */
  commitEdits(mockedDrivers: readonly string[]): Promise<void> {
    return this.#runEntries([":apply"], (shell, _, signal) =>
      shell.applyWithMocks(mockedDrivers, signal),
    );
  }

  async getCompletions(text: string): Promise<BlockCompletions | undefined> {
    return runWithErrorToast(async () => (await this.#getShell()).getCompletions(text));
  }

  stop(): void {
    this.store.getState().abortController?.abort();
  }

  clearTranscript(): void {
    this.store.setState({ items: [] });
  }

  async #runEntries(
    entries: AsyncIterable<string> | Iterable<string>,
    evaluateEntry: (shell: Shell, entry: string, signal: AbortSignal) => Promise<ShellReply>,
  ): Promise<void> {
    if (this.store.getState().abortController) return;
    const abortController = new AbortController();
    this.store.setState({ abortController });
    for await (const entry of entries) {
      const key = this.#nextItemKey++;
      this.#upsertItem({ key, entry });
      const reply = await runWithErrorToast(async () =>
        evaluateEntry(await this.#getShell(), entry, abortController.signal),
      );
      this.#upsertItem({ key, entry, reply: reply ?? { outcome: "failed" } });
      if (reply?.outcome !== "ok") break;
    }
    this.store.setState({ abortController: undefined });
  }

  async #getShell(): Promise<Shell> {
    await waitForFilesLoaded();
    return (this.#shell ??= new Shell(getState().session, {
      principal: this.#principal,
      approve: requestApproval,
    }));
  }

  #upsertItem(item: TranscriptItem): void {
    const otherItems = this.store.getState().items.filter(({ key }) => key !== item.key);
    this.store.setState({ items: [...otherItems, item].slice(-MAX_TRANSCRIPT_ITEMS) });
  }
}
