import type { Definitions, HashText, Kind } from "../kernel-sim";
import { serializeFields } from "../kernel-sim/grammar";
import type { DataFile } from "./dataset";

/** The parts of a workspace version that determine its objects. */
export interface DataSchema {
  readonly kinds: readonly KindSchema[];
  readonly droppedKinds: readonly string[];
  /** Equal for versions with the same kinds and stored props. */
  readonly schemaKey: string;
  /** Equal for versions that also have the same data files. */
  readonly dataKey: string;
}

export interface KindSchema {
  readonly kind: Kind;
  readonly schemaKey: string;
  readonly file?: DataFile;
}

const KEY_LENGTH = 32;

/** @param fileHashes The SHA-256 of each of the version's files, by path. */
export function buildDataSchema(
  { kinds, dropped = [] }: Pick<Definitions, "kinds" | "dropped">,
  fileHashes: ReadonlyMap<string, string>,
  hashText: HashText,
): DataSchema {
  const computeKey = (...parts: unknown[]): string =>
    hashText(JSON.stringify(parts)).slice(0, KEY_LENGTH);
  const kindSchemas = [...kinds.values()].map((kind): KindSchema => {
    const { name, was, data, keyProps, props } = kind;
    return {
      kind,
      schemaKey: computeKey(name, was, kind.dropped, data, keyProps, serializeFields(props)),
      file: data && { path: data.file, hash: fileHashes.get(data.file) ?? "" },
    };
  });
  const schemaKey = computeKey(dropped, ...kindSchemas.map((kindSchema) => kindSchema.schemaKey));
  return {
    kinds: kindSchemas,
    droppedKinds: dropped,
    schemaKey,
    dataKey: computeKey(schemaKey, ...kindSchemas.map(({ file }) => file)),
  };
}
