import type { FileStore } from "../../../workspace/sharing";
import { getDatabase, createPrefixRange } from "./database";

/** One workspace's files in IndexedDB, which all of its tabs share. */
export function createBrowserFileStore(id: string): FileStore {
  const channel = new BroadcastChannel(`ringside:files:${id}`);
  return {
    async read(paths) {
      const { store } = (await getDatabase()).transaction("files");
      const requestedPaths =
        paths ?? (await store.getAllKeys(createPrefixRange(id))).map(([, path]) => path);
      const storedTexts = await Promise.all(requestedPaths.map((path) => store.get([id, path])));
      return new Map(requestedPaths.map((path, index) => [path, storedTexts[index] ?? null]));
    },

    async swap(swaps) {
      const { store, done: transactionDone } = (await getDatabase()).transaction(
        "files",
        "readwrite",
      );
      const compareAndSwap = async (): Promise<string[]> => {
        const storedTexts = await Promise.all(swaps.map(({ path }) => store.get([id, path])));
        const staleSwaps = swaps.filter(({ base }, index) => (storedTexts[index] ?? null) !== base);
        if (staleSwaps.length > 0) return staleSwaps.map(({ path }) => path);
        await Promise.all(
          swaps.map(async ({ path, text }) =>
            text === null ? store.delete([id, path]) : store.put(text, [id, path]),
          ),
        );
        return [];
      };
      const [stalePaths] = await Promise.all([compareAndSwap(), transactionDone]);
      if (stalePaths.length === 0) channel.postMessage(swaps.map(({ path }) => path));
      return stalePaths;
    },

    watch(listener) {
      channel.addEventListener("message", (event: MessageEvent<string[]>) => listener(event.data));
    },
  };
}
