import fc from "fast-check";
import { expect } from "vitest";
import { captureResult, computeSha256, type ActRecord } from "../../../kernel-sim";
import type { Session } from "../../session/session";
import { checkState } from "./checks";
import { isSameSource, type Change, type Model, type Objects } from "./model";
import { listDeclaredProps, renderData, renderFiles, toProps, type Source } from "./source";
import type { System } from "./system";

/** Few ids, so that Acts and files often meet on one. */
const IDS = ["a", "b", "c", "d", "e"];

type Step = (model: Model, system: System) => Promise<void>;
type Command = fc.AsyncCommand<Model, System>;

function defineCommand<Arguments extends unknown[]>(
  name: string,
  argumentsArbitrary: fc.Arbitrary<Arguments>,
  createStep: (...commandArguments: Arguments) => Step,
): fc.Arbitrary<Command> {
  return argumentsArbitrary.map((commandArguments) => ({
    check: () => true,
    async run(model, system) {
      await createStep(...commandArguments)(model, system);
      await checkState(model, system);
    },
    toString: () => `${name}(${JSON.stringify(commandArguments).slice(1, -1)})`,
  }));
}

const pickItem = <T>(items: readonly T[], index: number) => items[index % items.length]!;

/** Returns an edit of the object `id`: a create if it does not exist. */
function buildEdit(model: Model, source: Source, objects: Objects, id: string, choice: number) {
  const [before = null, props] = [objects.get(id), listDeclaredProps(source)];
  const changedProps = before ? [pickItem(props, choice)] : props;
  const values = Object.fromEntries(changedProps.map((prop) => [prop, model.createValue()]));
  const verb = before ? (choice >= 6 ? "delete" : "update") : "create";
  const after = verb === "delete" ? null : values;
  const steps = [{ do: `Item.${verb}`, with: { id, ...toProps(source, after ?? {}) } }];
  return { request: { action: "objects.edit", input: { steps } }, change: { id, before, after } };
}

function buildBump(source: Source, objects: Objects, id: string): Change {
  const before = objects.get(id)!;
  return { id, before, after: { stock: before.stock! + source.increment } };
}

const isPinnedElsewhere = (model: Model, source: Source) =>
  model.pinned && !isSameSource(source, model.activeSource);

function expectCommit(model: Model, source: Source, record: ActRecord, change: Change) {
  if (isPinnedElsewhere(model, source))
    return expect(record.errors).toMatchObject([{ code: "journal-pinned" }]);
  expect(record.errors).toBeUndefined();
  model.applyAct(record.id, source, change);
}

function selectActor(model: Model, system: System, isServer: boolean) {
  const source = isServer ? model.activeSource : model.source;
  const session: Session = isServer ? system.server : system.developer;
  return { source, session, objects: model.getObjects(source) };
}

async function setSource(model: Model, system: System, changes: Partial<Source>) {
  const source = { ...model.source, ...changes };
  // Only the initial kinds may omit `dropped`.
  const isInitialKind = source.priceName === "price" && source.dataPath === "data/items.csv";
  model.source =
    source.note === "undeclared" && !isInitialKind ? { ...source, note: "dropped" } : source;
  await system.developer.setFiles(renderFiles(model.source), { checked: true });
}

const runEdit =
  (isServer: boolean, id: string, choice: number): Step =>
  async (model, system) => {
    const { source, session, objects } = selectActor(model, system, isServer);
    const { request, change } = buildEdit(model, source, objects ?? new Map(), id, choice);
    const record = await session.act(request);
    if (objects) expectCommit(model, source, record, change);
    else expect(record.outcome).toBe("invalid");
  };

/** The server applies an Act between the developer's preview and its apply. */
const previewThenApply =
  (id: string, choice: number, otherId: string, otherChoice: number): Step =>
  async (model, system) => {
    const { source, session, objects } = selectActor(model, system, false);
    if (!objects || isPinnedElsewhere(model, source)) return;
    const { request, change } = buildEdit(model, source, objects, id, choice);
    const { record } = await session.preview(request);
    await runEdit(true, otherId, otherChoice)(model, system);
    expect((await session.replay(record.id)).difference, "RULE-10").toBeUndefined();
    const laterObjects = model.getObjects(source);
    const getVisibleText = (values = change.before) =>
      JSON.stringify(values && toProps(source, values));
    const isUnchanged =
      laterObjects && getVisibleText(laterObjects.get(id) ?? null) === getVisibleText();
    const appliedRecord = await session.apply(record.id);
    if (!isUnchanged) return expect(appliedRecord.applied, "RULE-11").toBe(false);
    expect(appliedRecord.edits, "RULE-11").toEqual(record.edits);
    expectCommit(model, source, appliedRecord, { ...change, before: laterObjects.get(id) ?? null });
    expect((await session.record(record.id)).edits).toEqual(record.edits);
  };

const bumpConcurrently =
  (id: string): Step =>
  async (model, { developer, server }) => {
    const source = model.activeSource;
    if (!model.getObjects(source)!.has(id)) return;
    const sessions = isSameSource(model.source, source) ? [developer, server] : [server];
    const records = await Promise.all(
      [0, 1, 2, 3].map((index) => pickItem(sessions, index).act({ action: "bump", input: { id } })),
    );
    for (const record of records.sort((a, b) => a.base - b.base))
      expectCommit(model, source, record, buildBump(source, model.getObjects(source)!, id));
  };

const revertLastAct: Step = async (model, system) => {
  const { source, session, objects } = selectActor(model, system, true);
  const act = model.acts.at(-1);
  if (act === undefined || !objects) return;
  const { id, before, after } = act.change;
  const props = listDeclaredProps(source);
  const current = objects.get(id) ?? null;
  const visibleProps = props.filter((prop) => after && prop in after);
  const isRevertible = after
    ? visibleProps.length > 0 && visibleProps.every((prop) => current?.[prop] === after[prop])
    : current === null && (before?.note ?? null) === null;
  if (!isRevertible) return;
  const restoredProps = after ? visibleProps : props;
  const restored =
    before && Object.fromEntries(restoredProps.map((prop) => [prop, before[prop] ?? null]));
  const record = await session.act({ action: "history.revert", input: { act: act.id } });
  expectCommit(model, source, record, { id, before: current, after: restored });
};

const editDataFile =
  (id: string, choice: number): Step =>
  (model, system) => {
    const rows = new Map(model.source.rows);
    const prop = pickItem(listDeclaredProps(model.source), choice);
    if (!rows.has(id)) rows.set(id, { stock: model.createValue(), price: model.createValue() });
    else if (choice >= 6) rows.delete(id);
    else rows.set(id, { ...rows.get(id), [prop]: model.createValue() });
    return setSource(model, system, { rows: choice === 0 ? [...rows].reverse() : [...rows] });
  };

const editDefinitions =
  (choice: number): Step =>
  (model, system) => {
    const { priceName, note, increment } = model.source;
    const changes: Partial<Source>[] = [
      { priceName: priceName === "price" ? "cost" : "price" },
      { note: note === "declared" ? "dropped" : "declared" },
      { increment: increment + 1 },
    ];
    return setSource(model, system, pickItem(changes, choice));
  };

const checkOut =
  (deploymentIndex: number): Step =>
  (model, system) =>
    setSource(model, system, pickItem(model.deployments.toReversed(), deploymentIndex));

/** The journal's side of `ringside export`. */
const exportObjects: Step = async (model, system) => {
  const { source, session, objects } = selectActor(model, system, false);
  if (!objects || isPinnedElsewhere(model, source)) return;
  await session.commitDeployment("export");
  model.deploy(source);
  const props = listDeclaredProps(source);
  const rows = Array.from(objects, ([id, values]) => {
    return [id, Object.fromEntries(props.map((prop) => [prop, values[prop] ?? null]))] as const;
  });
  await setSource(model, system, { dataPath: "data/export.csv", rows });
  const text = renderData(model.source);
  await session.journal.markExported([computeSha256(text)]);
  model.exportedTexts.add(text);
  await session.commitDeployment("export");
  if (!model.pinned) model.deploy(model.source);
};

const deploy =
  (rollback: boolean): Step =>
  async (model, { developer }) => {
    const source = rollback ? model.deployments.at(-2) : model.source;
    if (source === undefined) return;
    const review = await developer.deploy({ apply: true, rollback });
    expect(review.outcome, JSON.stringify(review.errors)).toBe(
      model.getObjects(source) ? "ok" : "invalid",
    );
    if (!review.applied) return;
    model.deploy(source);
    model.pinned = true;
  };

/** Pays in an Act whose process crashes, and repeats the request after a restart. */
const payAndCrash =
  (id: string, callIndex: number, isAfter: boolean): Step =>
  async (model, system) => {
    const { source, objects } = selectActor(model, system, false);
    if (!objects?.has(id)) return;
    const amount = model.createValue();
    const options = {
      live: ["bank"],
      baseUrls: { bank: system.bank.url },
      idempotencyKey: `${amount}`,
    };
    const pay = () => system.developer.act({ action: "bump", input: { id, amount } }, options);
    system.crashPoint = { callIndex, isAfter };
    const firstResult = await captureResult(pay);
    await system.restartDeveloper(source);
    const record = await pay();
    const paymentCount = system.bank.requests.filter(({ body }) =>
      body.includes(`:${amount}}`),
    ).length;
    if (firstResult.outcome === "ok" && firstResult.value.applied)
      expect(record, "RULE-19").toEqual(firstResult.value);
    if (record.errors?.[0]?.code === "call-unknown") return;
    expect(paymentCount, "RULE-9").toBe(isPinnedElsewhere(model, source) ? 0 : 1);
    expectCommit(model, source, record, buildBump(source, objects, id));
  };

const idArbitrary = fc.constantFrom(...IDS);
const choiceArbitrary = fc.noBias(fc.nat(8));
const editCommand = defineCommand(
  "act",
  fc.tuple(fc.boolean(), idArbitrary, choiceArbitrary),
  runEdit,
);
const fileCommand = defineCommand(
  "editDataFile",
  fc.tuple(idArbitrary, choiceArbitrary),
  editDataFile,
);

/** A command that is listed more than once is generated more often. */
export const COMMANDS = [
  ...Array.from({ length: 6 }, () => editCommand),
  ...Array.from({ length: 3 }, () => fileCommand),
  defineCommand(
    "previewThenApply",
    fc.tuple(idArbitrary, choiceArbitrary, idArbitrary, choiceArbitrary),
    previewThenApply,
  ),
  defineCommand("bumpConcurrently", fc.tuple(idArbitrary), bumpConcurrently),
  defineCommand("revertLastAct", fc.tuple(), () => revertLastAct),
  defineCommand("editDefinitions", fc.tuple(choiceArbitrary), editDefinitions),
  defineCommand("checkOut", fc.tuple(fc.nat(3)), checkOut),
  defineCommand("discardEdits", fc.tuple(), () => checkOut(0)),
  defineCommand("export", fc.tuple(), () => exportObjects),
  defineCommand("deploy", fc.tuple(fc.boolean()), deploy),
  defineCommand(
    "reopen",
    fc.tuple(),
    () => (model, system) => system.restartDeveloper(model.source),
  ),
  defineCommand(
    "payAndCrash",
    fc.tuple(idArbitrary, fc.noBias(fc.nat(24)), fc.boolean()),
    payAndCrash,
  ),
];
