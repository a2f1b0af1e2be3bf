// The page runs an unmodified example without loading TypeScript, so the build checks every
// example.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

// `check` writes editor support files, so it runs on copies.
const temporaryDirectory = mkdtempSync(join(tmpdir(), "ringside-examples-"));
try {
  cpSync("examples", temporaryDirectory, { recursive: true });
  for (const name of readdirSync(temporaryDirectory)) {
    const cwd = join(temporaryDirectory, name);
    if (!existsSync(join(cwd, "ringside.yaml"))) continue;
    execFileSync(process.execPath, ["dist/node/ringside.js", "check", "-w", cwd], {
      stdio: "pipe",
    });
  }
} finally {
  rmSync(temporaryDirectory, { recursive: true });
}
