import fc from "fast-check";
import { expect, test } from "vitest";
import type { FileStore } from "../../workspace/sharing";
import { FileSynchronizer } from "./file-synchronizer";

/**
 * Creates a store that several pages share. Every request and notification first awaits
 * `injectDelay`.
 */
function createSharedStore(
  files: Record<string, string>,
  injectDelay = (): Promise<unknown> => Promise.resolve(),
) {
  const storedFiles = new Map<string, string | null>(Object.entries(files));
  const listeners = new Set<(paths: string[]) => void>();
  const injectedFailures = { beforeWrite: false, afterWrite: false };
  const openPage = () => {
    const fileStore: FileStore = {
      async read(paths = []) {
        await injectDelay();
        return new Map(paths.map((path) => [path, storedFiles.get(path) ?? null]));
      },
      async swap(swaps) {
        await injectDelay();
        if (injectedFailures.beforeWrite) throw new Error("full");
        const staleSwaps = swaps.filter(
          ({ path, base }) => (storedFiles.get(path) ?? null) !== base,
        );
        if (staleSwaps.length > 0) return staleSwaps.map(({ path }) => path);
        for (const { path, text } of swaps) storedFiles.set(path, text);
        if (injectedFailures.afterWrite) throw new Error("lost");
        for (const notifyListener of listeners)
          void injectDelay().then(() => notifyListener(swaps.map(({ path }) => path)));
        return [];
      },
      watch: (listener) => listeners.add(listener),
    };
    const displayedFiles = new Map(storedFiles);
    const notifications: string[] = [];
    const synchronizer = new FileSynchronizer(fileStore, storedFiles, {
      onChange: (changes) => changes.forEach((text, path) => displayedFiles.set(path, text)),
      onSave() {},
      onConflict: (_, copyPath) => notifications.push(copyPath),
      onError: (error) => notifications.push(String(error)),
    });
    const editFile = (path: string, text: string | null) => {
      displayedFiles.set(path, text);
      synchronizer.write(new Map([[path, text]]));
      return synchronizer.flush();
    };
    return { synchronizer, displayedFiles, notifications, editFile };
  };
  return { storedFiles, failures: injectedFailures, openPage };
}

test("concurrent edits of the same line in two pages preserve both texts", async () => {
  const { storedFiles, openPage } = createSharedStore({ "a.ts": "one\n" });
  const [firstPage, secondPage] = [openPage(), openPage()];
  await Promise.all([
    firstPage.editFile("a.ts", "first\n"),
    secondPage.editFile("a.ts", "second\n"),
  ]);
  expect(Object.fromEntries(storedFiles)).toEqual({
    "a.ts": "second\n",
    "a-conflict-1.ts": "first\n",
  });
  expect(secondPage.notifications).toEqual(["a-conflict-1.ts"]);
});

test("an edit wins over a concurrent deletion", async () => {
  for (const texts of [
    [null, "two"],
    ["two", null],
  ]) {
    const { storedFiles, openPage } = createSharedStore({ "a.ts": "one" });
    await Promise.all(
      [openPage(), openPage()].map((page, index) => page.editFile("a.ts", texts[index])),
    );
    expect(storedFiles.get("a.ts")).toBe("two");
  }
});

test("a failed write is reported, retained, and stored with the next write", async () => {
  const { storedFiles, failures: injectedFailures, openPage } = createSharedStore({});
  const page = openPage();
  injectedFailures.beforeWrite = true;
  await page.editFile("a.ts", "kept");
  expect(page.notifications).toEqual(["Error: full"]);
  injectedFailures.beforeWrite = false;
  await page.editFile("b.ts", "too");
  expect(Object.fromEntries(storedFiles)).toEqual({ "a.ts": "kept", "b.ts": "too" });
});

test("a stored but unacknowledged write does not conflict with later edits", async () => {
  const { storedFiles, failures: injectedFailures, openPage } = createSharedStore({ "a.ts": "" });
  const page = openPage();
  injectedFailures.afterWrite = true;
  await page.editFile("a.ts", "h");
  injectedFailures.beforeWrite = true;
  await page.editFile("a.ts", "hi");
  injectedFailures.beforeWrite = injectedFailures.afterWrite = false;
  await openPage().synchronizer.resumeEdits(
    JSON.parse(JSON.stringify(page.synchronizer.unsavedEdits)),
  );
  expect(Object.fromEntries(storedFiles)).toEqual({ "a.ts": "hi" });
});

test("RULE-19: in any order of events, pages converge and every typed line is stored", async () => {
  const editsArbitrary = fc.array(fc.tuple(fc.nat(1), fc.boolean(), fc.nat(3)), { maxLength: 12 });
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), editsArbitrary, async (scheduler, edits) => {
      const { storedFiles, openPage } = createSharedStore({ "a.ts": "x\ny\n" }, () =>
        scheduler.schedule(Promise.resolve()),
      );
      const pages = [openPage(), openPage()];
      for (const [editIndex, [pageIndex, shouldAppend, taskCount]] of edits.entries()) {
        const [text, line] = [pages[pageIndex].displayedFiles.get("a.ts"), `<${editIndex}>\n`];
        void pages[pageIndex].editFile("a.ts", shouldAppend ? text + line : line + text);
        await scheduler.waitNext(Math.min(taskCount, scheduler.count()));
      }
      do
        await scheduler.waitFor(Promise.all(pages.map(({ synchronizer }) => synchronizer.flush())));
      while (scheduler.count() > 0 && (await scheduler.waitIdle().then(() => true)));

      for (const editIndex of edits.keys())
        expect([...storedFiles.values()].join()).toContain(`<${editIndex}>`);
      for (const page of pages) expect(page.displayedFiles).toEqual(storedFiles);
    }),
  );
});
