import { expect, test } from "vitest";
import { runCli } from "../../cli/testing/run-cli";
import { openSession } from "../node";
import { runProbes } from "./doctor";
import { DOCTOR_PROBES } from "./probes";

test("ringside doctor passes every probe, with no workspace", async () => {
  const { code, json } = await runCli("/", ["doctor", "--json"]);
  expect(json().probes.filter((probeResult: { passed: boolean }) => !probeResult.passed)).toEqual(
    [],
  );
  expect([code, json().probes.length]).toEqual([0, DOCTOR_PROBES.length]);
});

test("a probe fails with a message if the host misbehaves", async () => {
  const nonPersistentResults = await runProbes(
    (files) => openSession({ files }),
    () => {},
  );
  expect(nonPersistentResults.filter(({ passed }) => !passed)).toMatchObject([
    { name: "The journal persists an applied Act", message: "Expected 5, but got 1." },
  ]);
  const emptyWorkspaceResults = await runProbes(
    () => openSession({ files: new Map() }),
    () => {},
  );
  expect(emptyWorkspaceResults.filter(({ passed }) => passed)).toEqual([]);
});

test("no probe starts after an abort", async () => {
  const controller = new AbortController();
  const probeResults = await runProbes(
    (files) => openSession({ files }),
    () => controller.abort(),
    controller.signal,
  );
  expect(probeResults).toHaveLength(1);
});
