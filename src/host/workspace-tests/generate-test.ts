import { stringify } from "yaml";
import {
  listChangedProps,
  findCurrentKind,
  OWNER_PRINCIPAL,
  findCurrentPropName,
  getOrInsertComputed,
  type Edit,
  type EditSet,
  type JsonObject,
} from "../../kernel-sim";
import type { WorkspaceTest } from "../../workspace";
import { assertFullyReadable } from "../replay/export-record";
import { buildReplayPlan, resolveReplaySource, type ReplaySource } from "../replay/replay-plan";
import type { SessionContext } from "../session/context";
import { evaluateTest } from "./run-tests";

type ObjectOverlay = Map<string, Record<string, JsonObject | null>>;

/** Returns the YAML of a test that repeats a record and expects the same results. */
export async function generateTest(
  context: SessionContext,
  source: string | object,
): Promise<string> {
  const replaySource = await resolveReplaySource(context, source);
  const { record, workspace } = replaySource;
  await assertFullyReadable(context, record);
  const { action, input, principal, time, seed, outcome, value, errors = [] } = record;
  const completedCalls = record.calls.filter((call) => call.output !== undefined || call.error);
  const calls = completedCalls.map(({ op, input, output, error }) => ({
    op,
    input,
    ...(error ? { error } : { output }),
  }));
  const workspaceTest = {
    action,
    input,
    ...(principal !== OWNER_PRINCIPAL && { principal }),
    time,
    seed,
  };
  const changes = workspace
    ? Object.entries(workspace.objects).flatMap(([kind, rows]) =>
        rows.map((after) => ({ kind, id: after.id, before: null, after })),
      )
    : await diffFromDataFiles(context, replaySource);
  const objects = await minimizeOverlay(
    context,
    { ...workspaceTest, calls, name: "", file: "" },
    buildOverlay(context, changes),
  );
  const expectation =
    outcome === "ok"
      ? { outcome, value, edits: record.edits.map(toExpectedEdit) }
      : {
          outcome,
          errors: errors.map(({ code, message }) =>
            outcome === "refused" ? { message } : { code },
          ),
        };
  const rawTest = {
    ...workspaceTest,
    ...(objects.size > 0 && { objects }),
    ...(calls.length > 0 && { calls }),
    expect: expectation,
  };
  return stringify(rawTest, { aliasDuplicateObjects: false, lineWidth: 100 });
}

function toExpectedEdit(edit: Edit): object {
  const { kind, id, after } = edit;
  return {
    kind,
    id,
    after: after && Object.fromEntries(listChangedProps(edit).map((prop) => [prop, after[prop]])),
  };
}

/** Returns the patches that turn the current data files into the objects that the Act ran on. */
async function diffFromDataFiles(
  context: SessionContext,
  replaySource: ReplaySource,
): Promise<EditSet> {
  const { target } = await buildReplayPlan(context, replaySource, true);
  return context.runInWorker(target, (worker) =>
    worker.callMethod("diffFromFiles", target.position),
  );
}

/** Converts `edits` to an overlay on the data files, using the current kind and prop names. */
function buildOverlay({ loadedVersion }: SessionContext, edits: readonly Edit[]): ObjectOverlay {
  const objects: ObjectOverlay = new Map();
  for (const edit of edits) {
    const kind = findCurrentKind(loadedVersion.definitions, edit.kind);
    if (kind === undefined) continue;
    const objectsById = getOrInsertComputed(
      objects,
      kind.name,
      () => Object.create(null) as Record<string, null>,
    );
    const patch = listChangedProps(edit).flatMap((prop) => {
      const name = findCurrentPropName(kind, prop);
      return name === undefined ? [] : [[name, edit.after?.[prop] ?? null] as const];
    });
    objectsById[edit.id] = edit.after && { ...objectsById[edit.id], ...Object.fromEntries(patch) };
  }
  return objects;
}

/**
 * Reduces `fullOverlay` to the objects that the Act depends on. It starts with those that the Act
 * reads under the full overlay. Each iteration adds those that the Act then reads in their
 * unchanged state.
 */
async function minimizeOverlay(
  context: SessionContext,
  workspaceTest: Omit<WorkspaceTest, "expect">,
  fullOverlay: ObjectOverlay,
): Promise<ObjectOverlay> {
  const requiredKeys = new Set<string>();
  const selectRequiredObjects = (): ObjectOverlay => {
    const kinds = [...fullOverlay].map(
      ([kind, objectsById]) =>
        [
          kind,
          Object.entries(objectsById).filter(([id]) => requiredKeys.has(`${kind} ${id}`)),
        ] as const,
    );
    return new Map(
      kinds.flatMap(([kind, entries]) =>
        entries.length > 0 ? [[kind, Object.fromEntries(entries)]] : [],
      ),
    );
  };
  for (let objects = fullOverlay; ; objects = selectRequiredObjects()) {
    const previousCount = requiredKeys.size;
    const { dependencies = [] } = await evaluateTest(
      context,
      { ...workspaceTest, objects },
      { dependencies: true },
    );
    for (const [kind, rows] of dependencies) {
      for (const { id } of rows)
        if (Object.hasOwn(fullOverlay.get(kind) ?? {}, id)) requiredKeys.add(`${kind} ${id}`);
    }
    if (objects !== fullOverlay && requiredKeys.size === previousCount) return objects;
  }
}
