import type { Files } from "../../workspace";

/**
 * The body of each Function that the probes run. All have `Counter.read`; `add` has more
 * capabilities.
 */
const FUNCTION_BODIES: Readonly<Record<string, string>> = {
  add: `const { count } = sys.Counter.get(caps, "a");
    const step = await sys.dice.roll(caps);
    sys.Counter.update(caps, "a", { count: count + step });
    return count + step;`,
  undeclared: `sys.Counter.delete(caps, "a"); return 0;`,
  cast: `try { sys.Counter.delete(caps as never, "a"); } catch {} return 0;`,
  globals: `return ["process", "fetch", "require", "setTimeout", "WebAssembly"].filter((name) => name in globalThis).length;`,
  increment: `const global = globalThis as { runs?: number }; return (global.runs = (global.runs ?? 0) + 1);`,
  loop: "for (;;);",
  count: "let count = 0; while (count < 1e5) count++; return count;",
  allocate: "for (const all = []; ; ) all.push(new Uint8Array(1 << 20));",
  recurse: "const down = (): number => down() + 1; return down();",
  stall: `return "a".repeat(1e7).indexOf("a".repeat(1e5) + "b");`,
};

const functionNames = Object.keys(FUNCTION_BODIES);
const getCapabilities = (name: string): string =>
  name === "add" ? "Counter.read, Counter.update, dice.roll" : "Counter.read";

const MANIFEST_YAML = `format: 1
name: Doctor
kinds:
  Counter: { from: data/counters.csv, props: { count: integer } }
drivers:
  dice: { ops: { roll: { effect: read, output: integer, mock: 4 } } }
functions:
${functionNames.map((name) => `  ${name}: { output: integer, caps: [${getCapabilities(name)}] }`).join("\n")}
actions:
${functionNames.map((name) => `  ${name}: { function: ${name} }`).join("\n")}
`;

function buildFunctionSource(name: string): string {
  return `import { sys, type Fn } from "ringside:sdk";
const main: Fn<"${name}"> = async (_input, caps) => { ${FUNCTION_BODIES[name]} };
export default main;`;
}

/**
 * Builds the probes' workspace. Its code has a random comment, so that no cached type-check result
 * matches.
 */
export function buildDoctorFiles(): Files {
  const nonceComment = `// ${Math.random()}\n`;
  return new Map([
    ["ringside.yaml", MANIFEST_YAML],
    ["data/counters.csv", "id,count\na,1\nb,2\n"],
    ...functionNames.map(
      (name) => [`functions/${name}.ts`, nonceComment + buildFunctionSource(name)] as const,
    ),
  ]);
}
