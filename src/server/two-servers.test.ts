import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { startPostgres } from "../journal/testing/postgres";
import { runCli } from "../cli/testing/run-cli";
import { requestServer, createCountersWorkspace, spawnServer } from "./testing/server-fixture";

const ACT_COUNT = 2000;
const CLIENT_COUNT = 64;

test(
  "RULE-19: two servers on one PostgreSQL lose and duplicate no Act when one is killed",
  { tags: ["soak"], timeout: 400_000 },
  async () => {
    const [directory, postgres] = [createCountersWorkspace(), await startPostgres()];
    const journalArgs = ["--journal", postgres.url];
    const token = (await runCli(directory, ["token", "writer", ...journalArgs])).stdout.trim();
    const startInstance = () => spawnServer(directory, "--caps", "*", ...journalArgs);
    const [survivingServer, killedServer] = await Promise.all([startInstance(), startInstance()]);
    onTestFinished(async () => {
      await Promise.all([survivingServer.stop(), killedServer.stop()]);
      await postgres.stop();
      rmSync(directory, { recursive: true });
    });

    const acknowledgedActs: { id: string; value: number; url: string }[] = [];
    let [sentCount, interruptedCount] = [0, 0];
    const incrementCounter = async (url: string, key: number) => {
      const { status, body } = await requestServer(
        `${url}/sys/act/add?apply=true`,
        token,
        { id: "a" },
        { "idempotency-key": `${key}` },
      );
      expect({ status, errors: body.errors }).toEqual({ status: 200, errors: undefined });
      if (acknowledgedActs.push({ id: body.id, value: body.value, url }) === ACT_COUNT / 2)
        void killedServer.stop("SIGKILL");
    };
    const runClient = async (url: string) => {
      while (sentCount < ACT_COUNT) {
        const key = sentCount++;
        await incrementCounter(url, key).catch((error) => {
          if (!(error instanceof TypeError) || url === survivingServer.url) throw error;
          interruptedCount++;
          return incrementCounter((url = survivingServer.url), key);
        });
      }
    };
    await Promise.all(
      Array.from({ length: CLIENT_COUNT }, (_, clientIndex) =>
        runClient((clientIndex % 2 ? killedServer : survivingServer).url),
      ),
    );

    expect(interruptedCount).toBeGreaterThan(0);
    expect(acknowledgedActs.some(({ url }) => url === killedServer.url)).toBe(true);
    expect(acknowledgedActs.map(({ value }) => value).sort((a, b) => a - b)).toEqual(
      Array.from({ length: ACT_COUNT }, (_, actIndex) => actIndex + 1),
    );
    const storedIds: string[] = [];
    for (let cursorQuery = ""; ;) {
      const { records, next } = (
        await requestServer(`${survivingServer.url}/sys/records?limit=1000${cursorQuery}`, token)
      ).body;
      storedIds.push(...records.map(({ id }: { id: string }) => id));
      if (next === undefined) break;
      cursorQuery = `&after=${encodeURIComponent(next)}`;
    }
    expect(storedIds.sort()).toEqual(acknowledgedActs.map(({ id }) => id).sort());
    expect(
      (await runCli(directory, ["query", "Counter.get('a').value", ...journalArgs])).json(),
    ).toBe(ACT_COUNT);
  },
);
