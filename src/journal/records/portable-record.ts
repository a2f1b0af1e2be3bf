import type { ActRecord, Call, Row } from "../../kernel-sim";
import { hashJson } from "../hash";

/** A self-contained record that replays without its workspace. It is plain JSON. */
export interface PortableRecord extends ActRecord {
  readonly workspace: {
    /** The manifest, recipes and Functions, by path. */
    readonly files: Readonly<Record<string, string>>;
    /** The objects that the Act depended on, by kind. */
    readonly objects: Readonly<Record<string, readonly Row[]>>;
    /** A hash of each Call, to detect a modified result even if the Act did not use it. */
    readonly seals: readonly string[];
  };
}

export function hashCall({ op, input, output, error, mode }: Call): string {
  return hashJson([op, input, mode, error ? { ...error } : [output ?? null]]).slice(0, 16);
}
