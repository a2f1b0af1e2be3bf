import { EventEmitter, once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { hasPostgres, startPostgres } from "../../journal/testing/postgres";
import { createCountersDirectory } from "../testing/counters-directory";

const CLIENTS_PER_SERVER = 8;
/** The number of Acts that each server must acknowledge under each deployment. */
const ACTS_PER_PHASE = 100;

/** The version that adds 10 times `by`, and stores the new value in the new prop too. */
function editToSecondVersion({ editFile }: ReturnType<typeof createCountersDirectory>): void {
  editFile("ringside.yaml", "secret: string", "secret: string, note: string?");
  editFile("functions/add.ts", "+ by", "+ 10 * by");
  editFile("functions/add.ts", "{ value }", "{ value, note: `at ${value}` }");
  editFile("data/counters.csv", "a,0,hush", "a,0,changed");
  editFile("data/counters.csv", "h,0,hush\n", "h,0,hush\nz,0,hush\n");
}

test.skipIf(!hasPostgres)(
  "RULE-22: two loaded servers on one PostgreSQL go through a deploy and a rollback, and lose nothing",
  { tags: ["soak"], timeout: 400_000 },
  async () => {
    const postgres = await startPostgres();
    onTestFinished(() => postgres.stop());
    const directory = createCountersDirectory(postgres.url);
    const { runOrFail, evaluateQuery } = directory;
    const deployVersion = async (...options: string[]): Promise<string> =>
      (await runOrFail("deploy", "--apply", ...options)).json().version;
    const firstVersion = await deployVersion();
    const token = await directory.createToken();
    const servers = await Promise.all([1, 2].map(() => directory.startServer(token)));

    const acts: { id: string; counterId: string; value: number; version: string }[] = [];
    const failures: unknown[] = [];
    const progress = new EventEmitter();
    const actCounts = servers.map(() => 0);
    let counterIds = ["a", "b"];
    let activeVersion: string | undefined;
    let isRunning = true;
    const runClient = async (serverIndex: number) => {
      const server = servers[serverIndex];
      for (let iteration = 0; isRunning; iteration++) {
        const counterId = counterIds[iteration % counterIds.length];
        const expectedVersion = activeVersion;
        const act = await server.applyAct("add", { id: counterId });
        const query = await server.evaluateQuery(`Counter.get('${counterId}').value`);
        const { id, value, version } = act.body;
        if (act.status === 200) acts.push({ id, counterId, value, version });
        const isStale =
          query.body.value < value ||
          (expectedVersion !== undefined &&
            expectedVersion === activeVersion &&
            version !== expectedVersion);
        if (act.status !== 200 || query.status !== 200 || isStale)
          failures.push({ act: act.body, query: query.body, expectedVersion });
        actCounts[serverIndex]++;
        progress.emit("act");
      }
    };
    const clientsPromise = Promise.all(
      servers.flatMap((_, serverIndex) =>
        Array.from({ length: CLIENTS_PER_SERVER }, () => runClient(serverIndex)),
      ),
    );
    const waitForActs = async () => {
      actCounts.fill(0);
      while (Math.min(...actCounts) < ACTS_PER_PHASE)
        await Promise.race([once(progress, "act"), clientsPromise]);
      expect(failures.slice(0, 3)).toEqual([]);
    };
    /** While the command runs, either version may serve an Act. */
    const switchVersion = async (...options: string[]) => {
      activeVersion = undefined;
      return (activeVersion = await deployVersion(...options));
    };

    let secondVersion: string;
    try {
      await waitForActs();
      editToSecondVersion(directory);
      secondVersion = await switchVersion();
      counterIds = ["a", "b", "z"];
      await waitForActs();
      expect(await switchVersion("--rollback")).toBe(firstVersion);
      await waitForActs();
      for (const server of servers)
        expect((await server.evaluateQuery("Counter.get('b')")).body.value).toEqual({
          id: "b",
          value: expect.any(Number),
          secret: "hush",
        });
      // No later Act sets the note of `b` or `z`, so it must be the retained one.
      counterIds = ["a"];
      await waitForActs();
      expect(await switchVersion()).toBe(secondVersion);
      await waitForActs();
    } finally {
      isRunning = false;
      await clientsPromise;
    }
    expect(failures).toEqual([]);

    const storedIds = (await runOrFail("log")).json().map(({ id }: { id: string }) => id);
    expect(storedIds.sort()).toEqual(acts.map(({ id }) => id).sort());
    for (const counterId of ["a", "b", "z"]) {
      const counterActs = acts
        .filter((act) => act.counterId === counterId)
        .sort((a, b) => a.value - b.value);
      let [value, note] = [0, ""];
      for (const act of counterActs) {
        value += act.version === secondVersion ? 10 : 1;
        if (act.version === secondVersion) note = `at ${value}`;
        expect(act.value).toBe(value);
      }
      expect(await evaluateQuery(`Counter.get('${counterId}')`)).toEqual({
        id: counterId,
        value,
        note,
        secret: counterId === "a" ? "changed" : "hush",
      });
    }
    expect((await runOrFail("replay", "--all")).json()).toMatchObject({
      outcome: "ok",
      total: acts.length,
    });
  },
);
