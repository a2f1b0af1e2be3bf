// The workloads that every implementation runs: the same Functions, SDK and rows.
import { wrapModuleCode } from "../../src/worker-sandbox/guest/code/link.ts";
import { GuestModule } from "../../src/languages/typescript/transpile/index.ts";
import bootScript from "../../src/worker-sandbox/guest/runtime/boot.ts?script";
import { HostOpcode } from "../../src/worker-sandbox/guest/runtime/protocol.ts";

export const WORKLOAD_BODIES = {
  small: `const { stock } = sys.Item.get(caps, "0");
    for (let i = 1; i <= 5; i++) sys.Item.update(caps, String(i), { stock: stock + i + 100 });
    return stock;`,
  reads: `let sum = 0;
    for (let i = 0; i < 1000; i++) sum += sys.Item.get(caps, String(i)).stock;
    return sum;`,
  all: `let count = 0;
    for (const item of sys.Item.list(caps)) {
      sys.Item.update(caps, item.id, { stock: item.stock + 1 });
      count++;
    }
    return count;`,
  calls: `let sum = 0;
    for (let n = 0; n < 200; n++) sum += await sys.math.double(caps, { n });
    return sum;`,
};

export type WorkloadName = keyof typeof WORKLOAD_BODIES;

export interface Item {
  readonly id: string;
  readonly name: string;
  readonly stock: number;
  readonly price: number;
}

export function createItems(itemCount: number): Item[] {
  return Array.from({ length: itemCount }, (_, itemIndex) => ({
    id: String(itemIndex),
    name: `Item ${itemIndex}`,
    stock: 7 + (itemIndex % 50),
    price: 2.5 + (itemIndex % 9),
  }));
}

function buildFunctionSource(body: string): string {
  const asyncKeyword = body.includes("await") ? "async" : "";
  return `import { sys } from "ringside:sdk";\nexport default ${asyncKeyword} (_input, caps) => {\n${body}\n};`;
}

/** Returns the files of a workspace with one Action for each entry of `functionBodies`. */
export function buildWorkspaceFiles(
  rows: readonly Item[],
  functionBodies: Record<string, string> = WORKLOAD_BODIES,
): Map<string, string> {
  const mapBodyNames = (buildValue: (name: string) => object): object =>
    Object.fromEntries(Object.keys(functionBodies).map((name) => [name, buildValue(name)]));
  const props = { name: "string", stock: "integer", price: "number" };
  const doubleOp = {
    effect: "read",
    input: { n: "integer" },
    output: "integer",
    mock: "=input.n * 2",
  };
  const manifest = {
    format: 1,
    name: "Bench",
    kinds: { Item: { from: "data/items.json", props } },
    functions: mapBodyNames(() => ({ output: "number", caps: ["Item.*", "math.double"] })),
    actions: mapBodyNames((name) => ({ function: name })),
    drivers: { math: { ops: { double: doubleOp } } },
  };
  return new Map([
    ["ringside.yaml", JSON.stringify(manifest, null, 2)],
    ["data/items.json", JSON.stringify(rows)],
    ...Object.entries(functionBodies).map(
      ([name, body]) => [`functions/${name}.ts`, buildFunctionSource(body)] as const,
    ),
  ]);
}

/** Ringside's SDK as a script that sets `exported`, for peers to load. */
export const SDK_SCRIPT = bootScript;

/**
 * Returns an expression with which a peer runs `workloadName` on `SDK_SCRIPT`. The guest function
 * `readFunctionName` must return a row as JSON text, given its id. Edits are buffered in the guest
 * and returned with the result, which saves the peer five host calls.
 */
export function buildInvocationScript(
  workloadName: WorkloadName,
  readFunctionName: string,
): string {
  const body = wrapModuleCode(
    new GuestModule("main.ts", buildFunctionSource(WORKLOAD_BODIES[workloadName])).code,
  );
  return `(() => {
    const outcome = { edits: [] };
    const host = (opcode, a, b, c) => {
      if (opcode === ${HostOpcode.get}) return JSON.parse(${readFunctionName}(b));
      if (opcode === ${HostOpcode.update}) outcome.edits.push([b, c]);
      else outcome.value = a;
    };
    exported.bootRuntime(host, { kinds: ["Item"], ops: ["math.double"], imports: [[]] }, [${body}]).start({});
    return JSON.stringify(outcome);
  })()`;
}

export interface WorkloadResult {
  readonly value: unknown;
  readonly edits: readonly unknown[];
}

export function createResultAssertion(
  expectedValue: number,
  expectedEditCount: number,
): (result: WorkloadResult) => void {
  return (result) => {
    if (result.value === expectedValue && result.edits.length === expectedEditCount) return;
    throw new Error(
      `Expected value ${expectedValue} and ${expectedEditCount} edits, got ${JSON.stringify(result).slice(0, 600)}`,
    );
  };
}
