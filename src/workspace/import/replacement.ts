import type { Files } from "../files";
import { loadWorkspace } from "../load";
import { toKindName, toFileStem } from "./names";
import type { UploadedFile } from "./proposal";

/** Uploads that replace the workspace's existing data files. */
export interface DataFileReplacement {
  readonly kinds: readonly string[];
  readonly changes: Files;
  /** The name of each upload, by the path of the data file that it replaces. */
  readonly uploadNames: ReadonlyMap<string, string>;
}

const isJson = (file: string): boolean => /\.json$/i.test(file);

/** Matches `uploads` to data files by name: `orders (1).csv` replaces `data/orders.csv`. */
export function findDataFileReplacement(
  uploads: readonly UploadedFile[],
  files: Files,
): DataFileReplacement {
  const kindsWithData = [...loadWorkspace(files).definitions.kinds.values()].flatMap(
    ({ data, ...kind }) => (data ? { ...kind, data } : []),
  );
  const kinds: string[] = [];
  const changes = new Map<string, string>();
  const uploadNames = new Map<string, string>();
  for (const { name, text } of uploads) {
    const candidateKinds = kindsWithData.filter(
      ({ data }) => !changes.has(data.file) && isJson(data.file) === isJson(name),
    );
    const exactMatch = candidateKinds.find(
      ({ data }) => toFileStem(data.file) === toFileStem(name),
    );
    const similarMatches = candidateKinds.filter(
      ({ data }) => toKindName(toFileStem(data.file)) === toKindName(toFileStem(name)),
    );
    const file = (exactMatch ?? (similarMatches.length === 1 ? similarMatches[0] : undefined))?.data
      .file;
    for (const kind of candidateKinds.filter(({ data }) => data.file === file)) {
      kinds.push(kind.name);
      changes.set(kind.data.file, text);
      uploadNames.set(kind.data.file, name);
    }
  }
  return { kinds, changes, uploadNames };
}
