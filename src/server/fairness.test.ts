import { expect, onTestFinished, test } from "vitest";
import { createTempDirectory, runCli } from "../cli/testing/run-cli";
import { startLoopbackServer } from "../host/testing/loopback";
import { requestServer, spawnServer } from "./testing/server-fixture";

const WORKSPACE_FILES = {
  "ringside.yaml": `
format: 1
drivers:
  monitor:
    ops:
      ping: { effect: read, http: { method: GET, url: https://monitor.invalid/ping } }
functions:
  spin: { caps: [monitor.ping] }
actions:
  spin: { function: spin }
roles:
  caller: { exports: [spin], grants: [monitor.ping] }
principals:
  looper: { role: caller }
  reader: { role: caller }
`,
  // The Call signals to the test that the Act has reached a worker.
  "functions/spin.ts": `import { sys, type Fn } from "ringside:sdk";
const spin: Fn<"spin"> = async (_, caps) => {
  await sys.monitor.ping(caps, {});
  for (;;);
};
export default spin;`,
};
const LOOP_COUNT = 8;

test("RULE-15: one caller's infinite loops do not block another caller", async () => {
  const directory = createTempDirectory(WORKSPACE_FILES);
  const issueToken = async (principal) =>
    (await runCli(directory, ["token", principal])).stdout.trim();
  const [looperToken, readerToken] = [await issueToken("looper"), await issueToken("reader")];
  const monitorServer = await startLoopbackServer();
  const limitArgs = ["--limit", "steps=1e15", "--limit", "time=600"];
  const driverArgs = ["--live", "monitor", "--base-url", `monitor=${monitorServer.url}`];
  const server = await spawnServer(directory, "--caps", "*", ...limitArgs, ...driverArgs);
  onTestFinished(async () => {
    await server.stop("SIGKILL");
  });

  let settledCount = 0;
  const loopResults = Promise.allSettled(
    Array.from({ length: LOOP_COUNT }, (_, index) =>
      requestServer(
        `${server.url}/sys/act/spin?apply=${index % 2 === 0}`,
        looperToken,
        {},
        { "idempotency-key": `spin-${index}` },
      ).finally(() => settledCount++),
    ),
  );
  await monitorServer.waitForRequest(LOOP_COUNT - 1);
  for (const pingRequest of monitorServer.requests) pingRequest.reply({});

  for (let value = 0; value < 20; value++) {
    const { body } = await requestServer(`${server.url}/sys/query`, readerToken, {
      expression: `${value}`,
    });
    expect(body).toEqual({ value });
  }
  expect(settledCount).toBe(0);

  // Each request was still connected, so it fails only now.
  await server.stop("SIGKILL");
  expect((await loopResults).map(({ status }) => status)).toEqual(
    Array(LOOP_COUNT).fill("rejected"),
  );
});
