import { statSync } from "node:fs";
import { createRequire } from "node:module";

/** Returns a string that changes with every build and install, for invalidating caches. */
export function getBuildStamp(): string {
  const { ino, ctimeMs } = statSync(
    createRequire(import.meta.url).resolve("#built/sandbox.script"),
  );
  return [process.versions.v8, ino, ctimeMs].join("-");
}
