import type { Files } from "../../../workspace";
import type { FileStore } from "../../../workspace/sharing";

/** An in-memory file store. It has no other writer, so swaps never conflict. */
export function createMemoryFileStore(files: Files): FileStore {
  const textsByPath = new Map<string, string | null>(files);
  return {
    read: async (paths = [...textsByPath.keys()]) =>
      new Map(paths.map((path) => [path, textsByPath.get(path) ?? null])),
    async swap(swaps) {
      for (const { path, text } of swaps) textsByPath.set(path, text);
      return [];
    },
    watch() {},
  };
}
