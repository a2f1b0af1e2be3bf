// Bundles the library's type declarations into one self-contained file.
import { build } from "rolldown";
import { dts } from "rolldown-plugin-dts";

await build({
  input: "src/library.ts",
  platform: "node",
  plugins: [dts({ emitDtsOnly: true, compilerOptions: { incremental: false } })],
  output: { dir: "dist/types", cleanDir: true },
});
