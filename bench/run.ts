// Runs each bench/NAME.bench.ts, or those named as arguments, and prints one table.
// A file's default export returns its rows. Each file runs in its own process, so that it does not
// warm up the JIT or caches for another.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { pathToFileURL } from "node:url";
import { build } from "rolldown";
import { createExamplesPlugin } from "../build/examples-plugin.ts";
import { createScriptImportsPlugin } from "../build/script-plugin.ts";
import type { BenchmarkRow } from "./measure.ts";

async function runBenchmark(name: string): Promise<BenchmarkRow[]> {
  const [bundlePath, resultsPath] = [`bench/.out/${name}.mjs`, `bench/.out/${name}.json`];
  await build({
    input: `bench/${name}.bench.ts`,
    platform: "node",
    external: (id, importerPath) => /^[^./]/.test(id) && !importerPath?.includes("node_modules"),
    plugins: [createScriptImportsPlugin(), createExamplesPlugin()],
    // Resolve workers relative to the built package, not to bench/, which is a separate package.
    transform: {
      define: { "import.meta.url": JSON.stringify(pathToFileURL("dist/node/library.js").href) },
    },
    output: { file: bundlePath, codeSplitting: false },
  });
  const script = `const bench = await import(${JSON.stringify(pathToFileURL(bundlePath).href)});
    (await import("node:fs")).writeFileSync(${JSON.stringify(resultsPath)}, JSON.stringify(await bench.default()));
    process.exit(0);`;
  const nodeArgs = ["--expose-gc", "--no-node-snapshot", "--input-type=module", "--eval", script];
  execFileSync(process.execPath, nodeArgs, { stdio: ["ignore", 2, 2] });
  return JSON.parse(readFileSync(resultsPath, "utf8")) as BenchmarkRow[];
}

function formatRow({
  scenario,
  implementation,
  median,
  p95,
  unit = "ms",
  target,
}: BenchmarkRow): string {
  const formatMeasurement = (value?: number): string =>
    value === undefined ? "" : `${Number(value.toPrecision(3)).toLocaleString("en")} ${unit}`;
  const targetStatus = target ? `${target.text}: ${target.isMet ? "met" : "**missed**"}` : "";
  return `| ${[scenario, implementation, formatMeasurement(median), formatMeasurement(p95), targetStatus].join(" | ")} |`;
}

const allNames = readdirSync("bench").flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
const selectedNames = process.argv.length > 2 ? process.argv.slice(2) : allNames;

console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}\n`);
console.log(
  "| scenario | implementation | median | p95 | target |\n| --- | --- | --- | --- | --- |",
);
for (const name of selectedNames)
  for (const row of await runBenchmark(name)) console.log(formatRow(row));
