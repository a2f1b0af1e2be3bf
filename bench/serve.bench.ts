import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import {
  CLI_PATH,
  createCountersWorkspace,
  spawnServer,
} from "../src/server/testing/server-fixture.ts";
import { summarizeSamples, type BenchmarkRow } from "./measure.ts";

const CLIENT_COUNT = 16;
const REQUESTS_PER_ROUND = 4000;
const ROUND_COUNT = 5;

/** The baseline has the journal's durability: a write-ahead log that is synced on each commit. */
const BASELINE_SERVER_SOURCE = `
  const db = new (require("libsql"))(process.argv[1]);
  db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE acts (id INTEGER PRIMARY KEY, body TEXT)");
  const insert = db.prepare("INSERT INTO acts (body) VALUES (?)");
  const server = require("node:http").createServer((request, response) => {
    let body = "";
    request.on("data", (chunk) => (body += chunk)).on("end", () => {
      const { lastInsertRowid } = insert.run(JSON.stringify(JSON.parse(body)));
      response.end(JSON.stringify({ applied: true, value: lastInsertRowid }));
    });
  });
  server.listen(0, "127.0.0.1", () => console.log("http://127.0.0.1:" + server.address().port));`;

/**
 * Returns a function that sends one round of increments to `url` and returns requests per second.
 */
function createLoadGenerator(url: string, token: string): () => Promise<number> {
  const httpAgent = new Agent({ keepAlive: true });
  const values = new Set<number>();
  let sentCount = 0;
  const sendIncrement = async (): Promise<void> => {
    const headers = { authorization: `Bearer ${token}`, "idempotency-key": `${sentCount++}` };
    const httpRequest = request(`${url}/sys/act/add?apply=true`, {
      method: "POST",
      agent: httpAgent,
      headers,
    });
    const [response] = await once(httpRequest.end('{"id": "a"}'), "response");
    const { applied, value } = (await json(response)) as { applied: boolean; value: number };
    assert.ok(applied);
    values.add(value);
  };
  return async () => {
    const [endCount, startMs] = [sentCount + REQUESTS_PER_ROUND, performance.now()];
    const runClient = async (): Promise<void> => {
      while (sentCount < endCount) await sendIncrement();
    };
    await Promise.all(Array.from({ length: CLIENT_COUNT }, runClient));
    assert.equal(values.size, endCount);
    return REQUESTS_PER_ROUND / ((performance.now() - startMs) / 1000);
  };
}

export default async function (): Promise<BenchmarkRow[]> {
  const directory = createCountersWorkspace();
  const token = execFileSync(process.execPath, [CLI_PATH, "token", "writer", "-w", directory], {
    stdio: "pipe",
  })
    .toString()
    .trim();
  const ringsideServer = await spawnServer(directory, "--caps", "*", "--rate", "1000000");
  const baselineServer = spawn(process.execPath, [
    "--eval",
    BASELINE_SERVER_SOURCE,
    join(directory, "bare.db"),
  ]);
  const loadGenerators = [
    createLoadGenerator(ringsideServer.url, token),
    createLoadGenerator(String(await once(baselineServer.stdout, "data")).trim(), token),
  ];
  const ratesByGenerator: number[][] = [[], []];
  try {
    for (let roundIndex = 0; roundIndex <= ROUND_COUNT; roundIndex++) {
      for (const [generatorIndex, runRound] of loadGenerators.entries())
        ratesByGenerator[generatorIndex]!.push(await runRound());
    }
  } finally {
    baselineServer.kill();
    await ringsideServer.stop();
    rmSync(directory, { recursive: true });
  }
  // The first round is a warm-up.
  const [ringsideRate, baselineRate] = ratesByGenerator.map(
    (samples) => summarizeSamples(samples.slice(1)).median,
  ) as [number, number];
  const commonFields = {
    scenario: `Durable applied Acts over HTTP, ${CLIENT_COUNT} clients`,
    unit: "a second",
  };
  return [
    {
      ...commonFields,
      implementation: "Ringside",
      median: ringsideRate,
      target: { text: "half the bare server's rate", isMet: ringsideRate >= baselineRate / 2 },
    },
    {
      ...commonFields,
      implementation: "a bare Node server, one SQLite row a request",
      median: baselineRate,
    },
  ];
}
