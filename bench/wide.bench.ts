// Times commands, routes and panes on workspace shapes that were not optimized for, at 1× and 10×
// size. Each step is timed once. The table lists the slowest step and the one that scales worst;
// all timings go to stderr.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { chromium, type Browser } from "@playwright/test";
import { chromiumOptions } from "../build/browser.ts";
import { RingsidePage } from "../e2e/support/ringside-page.ts";
import { serveSite } from "../e2e/support/site.ts";
import { requestServer, CLI_PATH, spawnServer } from "../src/server/testing/server-fixture.ts";
import type { BenchmarkRow } from "./measure.ts";
import { createWorkspaceWithShape, WORKSPACE_SHAPES } from "./wide/shapes.ts";

type StepTimer = <T>(name: string, task: () => T | Promise<T>) => Promise<T>;

const SUM_QUERY = "Item.map(i, i.n + i.height).sum()";

function runCli(directory: string, argv: string[], input = ""): string {
  const options = { cwd: directory, input, maxBuffer: 2 ** 30, stdio: "pipe" } as const;
  return execFileSync(process.execPath, [CLI_PATH, ...argv], options).toString();
}

async function benchmarkCommands(directory: string, timeStep: StepTimer): Promise<void> {
  const timeCommand = (name: string, argv: string[], input?: string): Promise<string> =>
    timeStep(`ringside ${name}`, () =>
      runCli(directory, [name.split(" ")[0] ?? "", ...argv], input),
    );
  const clerkArgs = ["--as", "clerk"];
  await timeCommand("check", []);
  await timeCommand("test", []);
  await timeCommand("query", [SUM_QUERY, ...clerkArgs]);
  const { id } = JSON.parse(
    await timeCommand("act", ["bump", "--record", "act.json", "--json", ...clerkArgs]),
  );
  await timeCommand("apply", ["act.json"]);
  await timeCommand("replay", [id, "--trace"]);
  await timeCommand("replay --all", ["--all", "--current"]);
  await timeCommand("log", []);
  await timeCommand("revert", [id, "--apply"]);
  await timeCommand("shell", clerkArgs, "Item.count()");
  await timeCommand("config", ["bump"]);
  await timeCommand("share", ["--zip", "all.zip"]);
  await timeCommand("unpack", ["all.zip", ".unpacked"]);
  await timeCommand("import", ["data/items.csv", "--name", "Copy", "-w", ".unpacked"]);
}

async function benchmarkRoutes(directory: string, timeStep: StepTimer): Promise<void> {
  const token = runCli(directory, ["token", "clerk"]).trim().replaceAll('"', "");
  const ringsideServer = await timeStep("serve, to listening", () =>
    spawnServer(directory, "--caps", "*"),
  );
  const timeRequest = (name: string, path: string, body?: object): Promise<{ id: string }> =>
    timeStep(name, async () => {
      const response = await requestServer(
        ringsideServer.url.replace(/\/$/, "") + path,
        token,
        body,
      );
      assert.equal(response.status, 200, JSON.stringify(response.body));
      return response.body;
    });
  await timeRequest("POST query", "/sys/query", { expression: SUM_QUERY });
  const { id } = await timeRequest("POST act", "/sys/act/bump", {});
  await timeRequest("POST apply", `/sys/apply/${id}`, {});
  await timeRequest("GET records", "/sys/records");
  await timeRequest("GET record", `/sys/records/${id}`);
  await timeRequest("GET openapi", "/sys/openapi.json");
  await ringsideServer.stop();
}

async function benchmarkPanes(
  directory: string,
  timeStep: StepTimer,
  browser: Browser,
  baseURL: string,
): Promise<void> {
  const context = await browser.newContext({ baseURL, serviceWorkers: "block" });
  const ringsidePage = new RingsidePage(await context.newPage());
  const { page } = ringsidePage;
  const openView = async (name: string, text: string): Promise<void> => {
    await page.getByRole("navigation").getByRole("button", { name, exact: true }).click();
    await page.getByRole("main").getByText(text).first().waitFor();
  };
  await ringsidePage.open();
  await timeStep("page: open the directory", () => ringsidePage.openDirectory(directory));
  await timeStep("page: table", async () => {
    await ringsidePage.openExplorerItem("Kinds", "Item");
    await page.locator(".grid").getByText("t1").first().waitFor();
  });
  await timeStep("page: Preview", () => ringsidePage.previewAction("bump"));
  await timeStep("page: Apply", () => ringsidePage.applyPreview());
  await timeStep("page: History", async () =>
    (await ringsidePage.showPane("History")).getByText("bump").first().waitFor(),
  );
  await timeStep("page: Schema", () => openView("Schema", "team"));
  await timeStep("page: Authority", () => openView("Authority", "clerk"));
  await context.close();
}

export default async function benchmarkWorkspaceShapes(): Promise<BenchmarkRow[]> {
  const [siteServer, browser] = [await serveSite(), await chromium.launch(chromiumOptions)];
  const rows: BenchmarkRow[] = [];
  for (const [shapeName, buildShape] of Object.entries(WORKSPACE_SHAPES)) {
    const durationsByStep = new Map<string, number[]>();
    const timeStep: StepTimer = async (name, task) => {
      const startMs = performance.now();
      const result = await task();
      durationsByStep.set(name, [
        ...(durationsByStep.get(name) ?? []),
        performance.now() - startMs,
      ]);
      return result;
    };
    for (const scaleFactor of [1, 10]) {
      const directory = await createWorkspaceWithShape(buildShape(scaleFactor));
      await benchmarkRoutes(directory, timeStep);
      await benchmarkCommands(directory, timeStep);
      rmSync(join(directory, ".unpacked"), { recursive: true });
      rmSync(join(directory, ".ringside"), { recursive: true });
      await benchmarkPanes(directory, timeStep, browser, siteServer.url);
      rmSync(directory, { recursive: true });
    }
    const measurements = Array.from(durationsByStep, ([name, [smallMs = NaN, largeMs = NaN]]) => ({
      name,
      smallMs,
      largeMs,
    }));
    console.error(
      `${shapeName}: ${measurements.map(({ name, smallMs, largeMs }) => `${name} ${Math.round(smallMs)}→${Math.round(largeMs)}`).join(", ")}`,
    );
    const slowestStep = measurements.reduce((slowestMeasurement, measurement) =>
      slowestMeasurement.largeMs > measurement.largeMs ? slowestMeasurement : measurement,
    );
    const worstScalingStep = measurements.reduce((worstMeasurement, measurement) =>
      worstMeasurement.largeMs / worstMeasurement.smallMs >
      measurement.largeMs / measurement.smallMs
        ? worstMeasurement
        : measurement,
    );
    const growthFactor = worstScalingStep.largeMs / worstScalingStep.smallMs;
    const target = { text: "at most 12×", isMet: growthFactor <= 12 };
    rows.push(
      {
        scenario: `With ${shapeName}: the slowest, at ten times the size`,
        implementation: slowestStep.name,
        median: slowestStep.largeMs,
      },
      {
        scenario: `With ${shapeName}: the most growth`,
        implementation: worstScalingStep.name,
        median: growthFactor,
        unit: "×",
        target,
      },
    );
  }
  await browser.close();
  siteServer.close();
  return rows;
}
