import { expect, test } from "vitest";
import type { ActSummary, Deployment } from "../../host";
import { mergeHistoryEntries } from "./history-entries";

const NO_EDITS = { created: 0, updated: 0, deleted: 0 };
const getTime = (minute: number): string => new Date(minute * 60_000).toISOString();

const createAct = (id: string, base: number, overrides: Partial<ActSummary> = {}) =>
  ({ id, base, applied: true, time: getTime(0), ...overrides }) as ActSummary;

const createDeployment = (
  number: number,
  position: number,
  overrides: Partial<Deployment> = {},
): Deployment => ({
  number,
  position,
  version: `v${number}`,
  time: getTime(0),
  cause: "act",
  editCounts: { ...NO_EDITS, updated: 1 },
  ...overrides,
});

const listLabels = (...parameters: Parameters<typeof mergeHistoryEntries>): string[] =>
  mergeHistoryEntries(...parameters).map((entry) =>
    "act" in entry ? entry.act.id : `deployment ${entry.deployment.number}`,
  );

const ACTS = [createAct("act 3", 2), createAct("act 2", 1), createAct("act 1", 0)];
const DEPLOYMENTS = [
  createDeployment(4, 3),
  createDeployment(3, 1),
  createDeployment(2, 1),
  createDeployment(1, 0),
];

test("a deployment at position P is listed between Act P and Act P + 1", () => {
  expect(listLabels({ records: ACTS }, DEPLOYMENTS)).toEqual([
    "deployment 4",
    "act 3",
    "act 2",
    "deployment 3",
    "deployment 2",
    "act 1",
    "deployment 1",
  ]);
});

test("deployments older than the last Act of a page are omitted until the next page is read", () => {
  expect(listLabels({ records: ACTS.slice(0, 2), next: "cursor" }, DEPLOYMENTS)).toEqual([
    "deployment 4",
    "act 3",
    "act 2",
  ]);
});

test("a deployment with no edits is listed only if it is a deploy or a rollback", () => {
  const deployments = (["rollback", "deploy", "export", "serve", "migration", "act"] as const).map(
    (cause, index) => createDeployment(6 - index, 0, { cause, editCounts: NO_EDITS }),
  );
  expect(listLabels({ records: [] }, deployments)).toEqual(["deployment 6", "deployment 5"]);
});

test("unapplied Acts and a deployment at the same position are ordered by time", () => {
  const records = [
    createAct("later", 0, { applied: false, time: getTime(3) }),
    createAct("earlier", 0, { applied: false, time: getTime(1) }),
  ];
  expect(listLabels({ records }, [createDeployment(1, 0, { time: getTime(2) })])).toEqual([
    "later",
    "deployment 1",
    "earlier",
  ]);
});
