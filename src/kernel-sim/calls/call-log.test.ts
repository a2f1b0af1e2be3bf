import { expect, test } from "vitest";
import { findFirstDifference, Halt, type Access } from "..";
import { callAndWait, RUN_ACTION_YAML, createTestWorkspace } from "../testing/test-workspace";

const { preview } = createTestWorkspace(
  `
kinds: { Log: { props: { text: string } } }
drivers:
  net:
    ops:
      get:
        input: { key: string }
        output: { props: { text: string } }
        http: { method: GET, url: "http://localhost/{key}" }
        mock: { text: "='mock ' + input.key" }
        mockError: { when: "=input.key == 'bad'", status: 503, message: busy }
${RUN_ACTION_YAML}`,
  { Log: [] },
);

const buildLiveOptions = (sendCall) => ({ resultSources: { live: ["net"], send: sendCall } });
const buildReplayOptions = (record) => ({
  resultSources: { knownCalls: record.calls, strict: true },
});
const sendWithDelay = ({ input: { key } }) =>
  new Promise((resolve) =>
    setTimeout(resolve, key === "a" ? 40 : 1, { output: { text: key, extra: 1 } }),
  );

/** Starts two concurrent Calls, and one more after each of their results. */
async function runConcurrentCalls(sys: Access) {
  const settledTexts = [];
  for (const key of ["a", "b"]) sys.startCall("net.get", { key });
  while (settledTexts.length < 4) {
    const { output } = await sys.waitForNextCall();
    settledTexts.push(output.text);
    if (output.text.length === 1) sys.startCall("net.get", { key: `${output.text}2` });
  }
  return settledTexts;
}

test("RULE-10: replay returns the results in their recorded order, and sends nothing", async () => {
  const record = await preview(runConcurrentCalls, buildLiveOptions(sendWithDelay));
  expect(record.value[0]).toBe("b");
  expect(record.calls[0].output).toEqual({ text: "a" });
  const replayedRecord = await preview(runConcurrentCalls, buildReplayOptions(record));
  expect([replayedRecord.value, findFirstDifference(record, replayedRecord)]).toEqual([
    record.value,
    undefined,
  ]);
});

test("RULE-10: the first difference is reported with both values", async () => {
  const createBody = (key, text) => async (sys) => {
    await callAndWait(sys, "net.get", { key });
    sys.create("Log", { id: "1", text });
  };
  const record = await preview(createBody("a", "x"));
  const findReplayDifference = async (changedBody) =>
    findFirstDifference(record, await preview(changedBody, buildReplayOptions(record)));
  expect(await findReplayDifference(createBody("b", "x"))).toMatchObject({
    at: { call: 0 },
    recorded: { key: "a" },
    now: { key: "b" },
  });
  expect(await findReplayDifference(createBody("a", "y"))).toMatchObject({
    at: { edit: 0 },
    recorded: "x",
    now: "y",
  });
  expect(await findReplayDifference(() => {})).toMatchObject({
    at: { call: 0 },
    recorded: "net.get",
    now: null,
  });
});

test("RULE-9: an Act that ends early waits for its Calls, and records them", async () => {
  const refuseAfterCallStart = (sys: Access) => {
    sys.startCall("net.get", { key: "a" });
    sys.refuse("No");
  };
  expect(await preview(refuseAfterCallStart, buildLiveOptions(sendWithDelay))).toMatchObject({
    outcome: "refused",
    calls: [{ mode: "live", output: { text: "a" } }],
  });
});

test("RULE-9: a stopped Call has status unknown, and replay compares only the Calls", async () => {
  const callNetGet = (sys) => callAndWait(sys, "net.get", { key: "a" });
  const rejectAsStopped = () =>
    Promise.reject(new Halt("stopped", { code: "stopped", message: "Stopped." }));
  const record = await preview(callNetGet, buildLiveOptions(rejectAsStopped));
  expect(record).toMatchObject({ outcome: "stopped", calls: [{ status: "unknown" }] });
  expect(
    findFirstDifference(record, await preview(callNetGet, buildReplayOptions(record))),
  ).toBeUndefined();
});

test("a result that does not match the output type fails the Act, and is recorded unchanged", async () => {
  const record = await preview(
    (sys) => callAndWait(sys, "net.get", { key: "a" }),
    buildLiveOptions(async () => ({ output: { text: 5 } })),
  );
  expect(record).toMatchObject({
    outcome: "failed",
    calls: [{ output: { text: 5 } }],
    errors: [{ field: "text" }],
  });
});

test("mockError fails the Calls for which its when is true", async () => {
  const { value } = await preview(async (sys) => [
    await callAndWait(sys, "net.get", { key: "ok" }),
    await callAndWait(sys, "net.get", { key: "bad" }),
  ]);
  expect(value).toMatchObject([
    { output: { text: "mock ok" } },
    { error: { status: 503, message: "busy" } },
  ]);
});

test("RULE-15: the calls and output limits end an Act", async () => {
  expect((await preview(runConcurrentCalls, { limits: { calls: 1 } })).errors[0].field).toBe(
    "calls",
  );
  expect((await preview(runConcurrentCalls, { limits: { output: 5 } })).errors[0].field).toBe(
    "output",
  );
});
