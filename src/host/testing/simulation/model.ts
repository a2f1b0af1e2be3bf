// What docs/deployments.md specifies, on plain values. It shares no code with the product.
import { INITIAL_SOURCE, PROPS, listDeclaredProps, renderData, renderFiles } from "./source";
import type { Prop, Source, Values } from "./source";

export type Objects = Map<string, Values>;

/** One object's change. `null` is an object that does not exist. */
export interface Change {
  readonly id: string;
  readonly before: Values | null;
  readonly after: Values | null;
}

interface State {
  objects: Objects;
  /** The rows of the data file as last deployed. */
  base: Objects;
  /** The rows of the file that the last export overwrote. */
  preExport?: Objects;
  /** The props that an Act wrote and the data file then copied, by id. */
  copied: Map<string, Set<Prop>>;
  /** The ids that stayed when their rows left the file, or that the file may add again. */
  removed: Set<string>;
}

export const isSameSource = (a: Source, b: Source) =>
  JSON.stringify([...renderFiles(a)]) === JSON.stringify([...renderFiles(b)]);

export class Model {
  /** The files of the developer's session. */
  source = INITIAL_SOURCE;
  readonly deployments = [INITIAL_SOURCE];
  pinned = false;
  readonly exportedTexts = new Set<string>();
  readonly acts: { readonly id: string; readonly change: Change }[] = [];
  /** The objects at each position. */
  readonly history: Objects[] = [new Map(INITIAL_SOURCE.rows)];
  #state: State = {
    objects: new Map(INITIAL_SOURCE.rows),
    base: new Map(INITIAL_SOURCE.rows),
    copied: new Map(),
    removed: new Set(),
  };
  #lastValue = 100;

  get activeSource(): Source {
    return this.deployments.at(-1)!;
  }

  createValue(): number {
    return (this.#lastValue += 100);
  }

  /** Returns `undefined` if `source` conflicts with the objects. */
  getObjects(source: Source): Objects | undefined {
    return this.#merge(source)?.objects;
  }

  deploy(source: Source): void {
    if (isSameSource(source, this.activeSource)) return;
    this.#state = this.#merge(source)!;
    this.deployments.push(source);
  }

  applyAct(id: string, source: Source, change: Change): void {
    this.deploy(source);
    const { objects } = this.#state;
    if (change.after === null) objects.delete(change.id);
    else objects.set(change.id, { ...objects.get(change.id), ...change.after });
    this.acts.push({ id, change });
    this.history.push(new Map(objects));
  }

  #merge(source: Source): State | undefined {
    const { activeSource } = this;
    const [text, activeText] = [renderData(source), renderData(activeSource)];
    const hasSameKind = (["dataPath", "priceName", "note"] as const).every(
      (key) => source[key] === activeSource[key],
    );
    if (text === activeText && hasSameKind) return this.#state;
    const isNewText = text !== activeText;
    const isEarlier = isNewText && this.deployments.some((other) => renderData(other) === text);
    const isExport = isNewText && !isEarlier && this.exportedTexts.has(text);
    const { objects, base, preExport, copied, removed } = structuredClone(this.#state);
    const props = listDeclaredProps(source);
    const isSamePath = source.dataPath === activeSource.dataPath;
    const countDifferences = (otherRows: Objects) => {
      const rows = new Map(source.rows);
      const differences = [...new Set([...rows.keys(), ...otherRows.keys()])].flatMap((id) => {
        const [row, otherRow] = [rows.get(id), otherRows.get(id)];
        return row && otherRow
          ? props.filter((prop) => (row[prop] ?? null) !== (otherRow[prop] ?? null))
          : id;
      });
      return differences.length;
    };
    const isFromPreExport = preExport && countDifferences(preExport) < countDifferences(base);
    const isEdit = !isNewText || (!isEarlier && !isExport && isSamePath && !isFromPreExport);

    const next: State = { objects: new Map(), base: new Map(), copied, removed };
    if (isSamePath) next.preExport = isExport ? base : preExport;
    const wasDeletedByAct = (id: string) =>
      this.acts.some(({ change }) => change.id === id && change.after === null);

    for (const [id, row] of source.rows) {
      const fileValues = Object.fromEntries(props.map((prop) => [prop, row[prop] ?? null]));
      const [values, baseValues] = [objects.get(id), base.get(id)];
      next.base.set(id, { ...baseValues, ...fileValues });
      const wasRemoved = removed.delete(id);
      if (values === undefined) {
        if (baseValues || isExport) continue;
        if (!wasDeletedByAct(id) || wasRemoved) next.objects.set(id, fileValues);
        else if (!isEarlier) return undefined;
        continue;
      }
      const copiedProps = copied.get(id) ?? new Set();
      for (const prop of props) {
        const [value, fileValue, baseValue] = [values[prop], fileValues[prop], baseValues?.[prop]];
        if (value === undefined) values[prop] = fileValue;
        else if (value === fileValue ? value !== baseValue : isExport)
          copied.set(id, copiedProps.add(prop));
        else if (value !== fileValue && baseValues === undefined && !isEarlier) return undefined;
        else if (value !== fileValue && value === baseValue && (isEdit || !copiedProps.has(prop))) {
          values[prop] = fileValue;
          copiedProps.delete(prop);
        }
      }
      next.objects.set(id, values);
    }

    for (const [id, values] of objects) {
      if (next.base.has(id)) continue;
      const baseValues = base.get(id);
      if (baseValues && !isExport && !removed.has(id)) {
        const isChanged = PROPS.some(
          (prop) => prop in values && values[prop] !== (baseValues[prop] ?? null),
        );
        if (!isChanged && (isEdit || !copied.has(id))) {
          if (wasDeletedByAct(id)) removed.add(id);
          continue;
        }
        if (!isEarlier && (isEdit || !copied.has(id))) return undefined;
        removed.add(id);
      }
      if (baseValues && removed.has(id)) next.base.set(id, baseValues);
      next.objects.set(id, { ...Object.fromEntries(props.map((prop) => [prop, null])), ...values });
    }
    for (const id of copied.keys()) if (!next.objects.has(id)) copied.delete(id);
    return next;
  }
}
