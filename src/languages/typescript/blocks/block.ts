import type { ShellScope } from "./shell-scope";

/** A shell block and the names that are in scope for it. */
export interface BlockRequest {
  readonly number: number;
  readonly source: string;
  readonly scope: Pick<ShellScope, "declarations" | "names">;
  /** Bindings from earlier blocks. Must include every one that `source` references. */
  readonly bindings: ReadonlyMap<string, BlockBinding>;
}

/** A name bound by an earlier block. Its type is re-inferred from that block's `module`. */
export interface BlockBinding {
  readonly module: BlockModule;
  readonly assignable: boolean;
}

/** A block as a module, which imports the names it references and exports those it declares. */
export interface BlockModule {
  readonly number: number;
  readonly text: string;
  readonly imports: readonly BlockModule[];
}

/** A fragment of a block's source, with its 1-based start line and column. */
export interface SourceExcerpt {
  readonly text: string;
  readonly line: number;
  readonly column: number;
}

/** A name that a block declares at its top level. */
export type BlockDeclaration = { readonly name: string } & (
  | { readonly form: "value"; readonly assignable: boolean }
  /** A function, class or enum. It is stored as source code. */
  | { readonly form: "code"; readonly code: SourceExcerpt; readonly identifiers: readonly string[] }
  | { readonly form: "type" }
);

/** A block that passed the type check. */
export interface CheckedBlock {
  readonly number: number;
  /** The text of its `BlockModule`. */
  readonly text: string;
  readonly declarations: readonly BlockDeclaration[];
  /** Every identifier in the block: a superset of its free variables. */
  readonly identifiers: readonly string[];
  /** The source before `result`, which is the block's trailing expression, if it has one. */
  readonly statements: SourceExcerpt;
  readonly result?: SourceExcerpt;
}

export interface BlockCompletions {
  /** The suffix of the source that each of `names` would replace. */
  readonly typed: string;
  readonly names: readonly string[];
}

/** Returns the partial identifier at the end of `source`. */
export function getCompletionPrefix(source: string): string {
  return /[\p{ID_Continue}$]*$/u.exec(source.slice(-200))?.[0] ?? "";
}

/**
 * The path is below `functions/`, the only directory where imports resolve, and no workspace file
 * has such a name.
 */
export function getBlockPath(blockNumber: number): string {
  return `functions/<block ${blockNumber}>.ts`;
}

export function isBlockPath(path: string): boolean {
  return path.startsWith("functions/<block ");
}
