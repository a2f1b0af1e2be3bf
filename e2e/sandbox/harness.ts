import { createMemoryJournal, openSession } from "../../src/host/browser.ts";
import {
  previewSample,
  type SamplePreviewOptions,
} from "../../src/worker-sandbox/corpus/testing/preview-sample.ts";
import { TypeChecker } from "../../src/languages/typescript/index.ts";

const checker = new TypeChecker(() => {
  throw new Error("The harness must not load the type checker.");
});
const session = openSession({ files: new Map(), journal: createMemoryJournal(), checker });

// Returns JSON text, because Playwright's serialization drops a key named `__proto__`.
Object.assign(globalThis, {
  previewSampleAsJson: async (options: SamplePreviewOptions) =>
    JSON.stringify(await previewSample(await session, options)),
});
