import type { Limits } from "../../kernel-sim";
import type { FileSwap } from "./file-store";

/** The options that the CLI passes to the page. */
export interface PageLaunchOptions {
  readonly principal?: string;
  readonly settings?: { readonly caps?: readonly string[]; readonly limits?: Partial<Limits> };
}

/**
 * The API that `ringside open` serves at `POST folder/NAME`. The request body is a JSON array of
 * arguments, and the response is a `Result`. `Storage` is the journal's storage interface.
 */
export interface ServedDirectory<Storage> {
  about(): PageLaunchOptions & { readonly id: string; readonly received: boolean };
  trust(): void;
  /** A change token for each file, and one for the journal. */
  stamps(): Promise<{ readonly files: readonly [string, string][]; readonly journal: string }>;
  read(paths: readonly string[]): readonly [string, string | null][];
  swap(swaps: readonly FileSwap[]): readonly string[];
  journal(method: keyof Storage & ("get" | "scan" | "write"), argument: unknown): Promise<unknown>;
}
