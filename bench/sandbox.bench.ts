// Benchmarks Acts inside the worker against other sandboxes and against QuickJS alone.
import { QuickJS } from "quickjs-wasi";
import { openTestWorkspace, wasm } from "../src/worker-sandbox/guest/testing/run.ts";
import { measureTiming, type BenchmarkRow, type Timing } from "./measure.ts";
import { PEER_SANDBOXES, type PeerSandbox } from "./sandbox/peers.ts";
import {
  createResultAssertion,
  createItems,
  buildWorkspaceFiles,
  type Item,
  type WorkloadResult,
  type WorkloadName,
} from "./sandbox/workloads.ts";

const RINGSIDE_LABEL = "Ringside, in the worker";

function createRingsideRunner(
  action: WorkloadName,
  rows: readonly Item[],
): () => Promise<WorkloadResult> {
  const { evaluateAct } = openTestWorkspace(buildWorkspaceFiles(rows));
  return async () => (await evaluateAct({ action })).record;
}

async function compareWithPeers(
  scenarioName: string,
  action: WorkloadName,
  {
    runCount,
    assertResult,
    isComparable,
  }: {
    runCount: number;
    assertResult: (outcome: WorkloadResult) => void;
    isComparable: (peer: PeerSandbox) => boolean;
  },
  baselineLabel: string,
): Promise<BenchmarkRow[]> {
  const rows = createItems(1000);
  const ringsideTiming = await measureTiming(createRingsideRunner(action, rows), {
    runCount,
    assertResult,
  });
  const peerRows: (BenchmarkRow & { peer: PeerSandbox })[] = [];
  for (const peer of PEER_SANDBOXES) {
    const timing = await measureTiming(await peer.prepareRunner(action, rows), {
      runCount: peer.isSlow ? 20 : runCount,
      assertResult,
    });
    peerRows.push({ scenario: scenarioName, implementation: peer.name, peer, ...timing });
  }
  const fastestMedian = Math.min(
    ...peerRows.filter(({ peer }) => isComparable(peer)).map(({ median }) => median),
  );
  const target = { text: `2× ${baselineLabel}`, isMet: ringsideTiming.median * 2 <= fastestMedian };
  return [
    { scenario: scenarioName, implementation: RINGSIDE_LABEL, ...ringsideTiming, target },
    ...peerRows,
  ];
}

/**
 * Times QuickJS alone on the same `rows` and edits, passed as one JSON string in each direction.
 */
async function measureBareEngine(
  rows: readonly Item[],
  assertResult: (outcome: WorkloadResult) => void,
): Promise<Timing> {
  const script = `(text) => {
    const edits = [];
    for (const item of JSON.parse(text)) edits.push([item.id, { stock: item.stock + 1 }]);
    return JSON.stringify({ value: edits.length, edits });
  }`;
  const runInQuickJs = async (): Promise<WorkloadResult> => {
    const vm = await QuickJS.create({ wasm });
    const text = vm
      .callFunction(vm.evalCode(script), vm.undefined, vm.newString(JSON.stringify(rows)))
      .toString();
    vm.dispose();
    return JSON.parse(text);
  };
  return measureTiming(runInQuickJs, { runCount: 9, assertResult });
}

async function benchmarkBulkEdit(): Promise<BenchmarkRow[]> {
  const scenarioName = "An Act that reads and edits 100,000 objects";
  const rows = createItems(100_000);
  const assertResult = createResultAssertion(rows.length, rows.length);
  const ringsideTiming = await measureTiming(createRingsideRunner("all", rows), {
    runCount: 9,
    assertResult,
  });
  const bareTiming = await measureBareEngine(rows, assertResult);
  return [
    {
      scenario: scenarioName,
      implementation: RINGSIDE_LABEL,
      ...ringsideTiming,
      target: { text: "within 1.5×", isMet: ringsideTiming.median <= 1.5 * bareTiming.median },
    },
    { scenario: scenarioName, implementation: "quickjs-wasi alone, on JSON text", ...bareTiming },
  ];
}

export default async function (): Promise<BenchmarkRow[]> {
  const smallOptions = {
    runCount: 3000,
    assertResult: createResultAssertion(7, 5),
    isComparable: () => true,
  };
  const readsOptions = {
    runCount: 300,
    assertResult: createResultAssertion(31_500, 0),
    isComparable: (peer: PeerSandbox) => peer.isWebAssembly,
  };
  return [
    ...(await compareWithPeers(
      "A warm Act with a fresh state: 1 read, 5 edits",
      "small",
      smallOptions,
      "the fastest",
    )),
    ...(await compareWithPeers(
      "1,000 reads in one Function",
      "reads",
      readsOptions,
      "the fastest WebAssembly peer",
    )),
    ...(await benchmarkBulkEdit()),
  ];
}
