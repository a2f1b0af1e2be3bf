import type { ActRecord } from "../../kernel-sim";
import { runAct } from "../acts/act";
import { applyPreview } from "../acts/apply";
import { previewAct } from "../acts/preview";
import { tryOp } from "../acts/try-op";
import { Committer } from "../commit/committer";
import { commitDeployment, previewDeployment } from "../deployments/deployments";
import { runBacktest } from "../replay/backtest";
import { exportRecord } from "../replay/export-record";
import { forkRecord } from "../replay/fork";
import { replayRecord, replayToStep } from "../replay/replay";
import { SessionContext } from "./context";
import { getHistoryPage, getObjectHistory, findLastChange } from "./history";
import { SessionHost, type HostPlatform, type LoadedWorkspaceVersion } from "./host";
import { findRecord } from "./record-lookup";
import type { RequestOptions, SessionOptions } from "./options";
import { checkWorkspace, runConfigAction, runQuery, getTablePage, readRowBatch } from "./reads";
import { RequestTracker } from "./request-tracker";
import type { Session } from "./session";

export async function openSession(
  platform: HostPlatform,
  sessionOptions: SessionOptions,
): Promise<Session> {
  const { journal, checker } = platform;
  const host = new SessionHost(platform, sessionOptions);
  const committer = new Committer(host);
  const requestTracker = new RequestTracker();
  if (sessionOptions.checked) host.typeGate.markChecked(host.ownVersion);
  await SessionContext.open(host).catch((error: unknown) => {
    host.close();
    throw error;
  });
  const getLoadedVersion = (): LoadedWorkspaceVersion =>
    host.lastLoadedVersion as LoadedWorkspaceVersion;
  /** The deployment whose objects `assertHealthy` last loaded. */
  let healthyDeployment: number | undefined;

  const runRequest = <T>(
    options: RequestOptions,
    task: (context: SessionContext) => Promise<T>,
  ): Promise<T> =>
    requestTracker.run(options.signal, async (signal) =>
      task(await SessionContext.open(host, { ...options, signal })),
    );
  const runRecordRequest = (
    options: RequestOptions,
    task: (context: SessionContext) => Promise<ActRecord>,
  ): Promise<ActRecord> =>
    runRequest(options, async (context) => context.redactRecord(await task(context)));

  const runUnrestrictedRequest = <T>(options: RequestOptions, task: () => Promise<T>): Promise<T> =>
    runRequest(options, (context) => {
      context.assertCanReadAllData("Deployments");
      return task();
    });

  journal.storage.watch?.(() => {
    host.emitEvent({ type: "history" });
    // The error is ignored: the next request hits the same failure and reports it to its caller.
    runRequest({}, async () => {}).catch(() => {});
  });

  return {
    journal,
    checker,
    get workspace() {
      return getLoadedVersion().workspace;
    },
    get position() {
      return host.head.position;
    },
    get settings() {
      return host.settings;
    },

    async setFiles(files, { checked } = {}) {
      const loadPromise = host.setFiles(files);
      if (checked) host.typeGate.markChecked(host.ownVersion);
      return (await loadPromise).workspace;
    },
    configure(settings) {
      host.settings = { ...host.settings, ...settings };
    },
    getLimits: (options = {}) =>
      new SessionContext(host, options, getLoadedVersion(), host.head).limits,
    refreshPosition: async () => (await SessionContext.open(host)).position,
    assertHealthy: () =>
      runRequest({}, async (context) => {
        await journal.guardedStorage.assertWritable();
        if (context.head.deployment !== healthyDeployment) await runQuery(context, "true", {});
        healthyDeployment = context.head.deployment;
      }),
    subscribe(listener) {
      host.listeners.add(listener);
      return () => void host.listeners.delete(listener);
    },

    check: (options = {}) =>
      runRequest(options, (context) => checkWorkspace(context, options.types ?? true)),
    getTypeCheckResults: (names, options = {}) =>
      runRequest(options, ({ loadedVersion, limits, leaseRequest }) =>
        host.typeGate.getResults(loadedVersion, names, limits, leaseRequest.signal),
      ),

    preview: (actionRequest, options = {}) =>
      runRequest(options, async (context) => {
        const { record, timeline } = await previewAct(context, actionRequest, options);
        return context.redactRun({ record, ...(timeline && { timeline }) });
      }),
    apply: (source, options = {}) =>
      runRecordRequest(options, (context) => applyPreview(context, committer, source)),
    act: (actionRequest, options = {}) =>
      requestTracker.runExclusive(
        options.idempotencyKey && JSON.stringify([options.principal, options.idempotencyKey]),
        () =>
          requestTracker.run(options.signal, (signal) =>
            runAct(host, committer, actionRequest, { ...options, signal }),
          ),
      ),
    tryOp: (op, input, options = {}) =>
      runRequest(options, (context) => tryOp(context, op, input, options)),
    evaluateConfig: (actionRequest, options = {}) =>
      runRequest(options, (context) => runConfigAction(context, actionRequest, options.render)),

    query: (text, options = {}) =>
      runRequest(options, (context) => runQuery(context, text, options)),
    getTablePage: (request, options = {}) =>
      runRequest(options, (context) => getTablePage(context, request, options)),

    async *readObjects(options = {}) {
      const context = await SessionContext.open(host, options);
      context.assertCanReadAllData("Exports");
      for (const kind of context.loadedVersion.definitions.kinds.keys()) {
        for (let offset = 0; ;) {
          const rows = await readRowBatch(context, kind, offset);
          if (rows.length === 0) break;
          offset += rows.length;
          yield { kind, rows };
        }
      }
    },

    previewDeployment: ({ files, ...options } = {}) =>
      runRequest(options, async (context) =>
        previewDeployment(
          files ? context.withVersion(await host.loadVersion(host.createVersion(files))) : context,
        ),
      ),
    deploy: (options = {}) =>
      runRequest(options, async (context) =>
        (await import("../deployments/review")).deploy(context, committer, options),
      ),
    commitDeployment: (cause) =>
      runRequest({}, (context) => commitDeployment(context, committer, cause)),
    listDeployments: (query, options = {}) =>
      runUnrestrictedRequest(options, () => journal.deployments.list(query)),
    getDeploymentEdits: (number, options = {}) =>
      runUnrestrictedRequest(options, () => journal.deployments.readFirstEdits(number)),

    history: (historyQuery = {}, options = {}) =>
      runRequest(options, (context) => getHistoryPage(context, historyQuery)),
    getObjectHistory: (kind, id, options = {}) =>
      runRequest(options, (context) => getObjectHistory(context, kind, id, options.limit ?? 200)),
    findLastChange: (kind, id, prop, options = {}) =>
      runRequest(options, (context) => findLastChange(context, kind, id, prop)),
    record: (id, options = {}) => runRecordRequest(options, (context) => findRecord(context, id)),
    getWorkspaceVersion: async (id) => (await host.loadVersionById(id)).workspace,

    replay: (source, options = {}) =>
      runRequest(options, (context) => replayRecord(context, source, options)),
    replayToStep: (source, stepQuery, options = {}) =>
      runRequest(options, (context) => replayToStep(context, source, stepQuery, options)),
    fork: (source, forkOverride, options = {}) =>
      runRequest(options, (context) => forkRecord(context, source, forkOverride, options)),
    backtest: (options = {}) => runRequest(options, (context) => runBacktest(context, options)),
    exportRecord: (source, options = {}) =>
      runRequest(options, (context) => exportRecord(context, source)),

    // Loaded lazily: only these two methods need the YAML library on this thread.
    runTests: (options = {}) =>
      requestTracker.run(options.signal, async (signal) => {
        const { runTests } = await import("../workspace-tests/run-tests");
        return runTests(await SessionContext.openCached(host, { ...options, signal }), options);
      }),
    generateTest: (source, options = {}) =>
      runRequest(options, async (context) =>
        (await import("../workspace-tests/generate-test")).generateTest(context, source),
      ),

    async close() {
      const abortPromise = requestTracker.abortAll();
      checker.close();
      await abortPromise;
      await committer.waitUntilIdle();
      host.close();
      await journal.close();
    },
  };
}
