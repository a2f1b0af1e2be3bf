// Startup optimizations for Node. This module loads first, so it must not import anything large.
export { getBuildStamp } from "./build-stamp";
export { createDiskCache } from "./disk-cache";
export { runBuiltScript } from "./run-script";
export { startWorkerEarly } from "./spawn";
