import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import ts from "typescript";
import { expect, onTestFinished, test } from "vitest";
import { loadWorkspace } from "../../workspace";
import { readWorkspaceDirectory } from "../../workspace/node";
import { readLib, writeEditorFiles } from "./node";
import { buildStandardLibrary } from "./standard-library";

test("the standard library has no locale-dependent declarations", () => {
  const code = buildStandardLibrary(readLib).replace(/\/\*[^]*?\*\//g, "");
  expect(code.match(/.*(Intl|[lL]ocale).*/g)).toBeNull();
});

test("with the editor files, TypeScript reports the same errors as the checker, and the declarations compile", async () => {
  const directory = mkdtempSync(join(tmpdir(), "ringside-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  cpSync("examples/payables", directory, { recursive: true });
  writeFileSync(join(directory, "functions/late.ts"), "setTimeout(() => {});");
  await writeEditorFiles(directory, loadWorkspace(readWorkspaceDirectory(directory)).definitions);

  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => expect.unreachable() };
  const config = ts.getParsedCommandLineOfConfigFile(
    join(directory, "tsconfig.json"),
    { skipLibCheck: false },
    host,
  )!;
  const diagnostics = [
    ...config.errors,
    ...ts.getPreEmitDiagnostics(ts.createProgram(config.fileNames, config.options)),
  ];
  expect(diagnostics.map(({ messageText }) => messageText)).toEqual([
    "Cannot find name 'setTimeout'.",
  ]);

  writeFileSync(join(directory, "tsconfig.json"), "{ /* mine */ }");
  await writeEditorFiles(directory, loadWorkspace(readWorkspaceDirectory(directory)).definitions);
  expect(readFileSync(join(directory, "tsconfig.json"), "utf8")).toBe("{ /* mine */ }");
});
