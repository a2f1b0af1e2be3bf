import {
  Halt,
  isList,
  isObject,
  getOwnProperty,
  isJsonEqual,
  type Json,
  type JsonObject,
} from "../../../kernel-sim";
import { applyYamlEdit, getYamlValue, type YamlPath } from "./document";
import { findYamlEntry } from "./entries";
import { addItem, removeEntries, expandAlias } from "./lists";
import { formatScalar } from "./render";
import { applyYamlSplices } from "./splice";
import { addKey, replaceValue } from "./values";

/**
 * Sets the value at `path`, creating missing parent maps. Only the parts that differ from the
 * current value are rewritten, so comments inside a collection are preserved. An `undefined` value
 * removes the entry. A new key goes last, or before the keys that follow it in `keyOrder`.
 */
export function setYamlValue(
  text: string,
  path: YamlPath,
  value: Json | undefined,
  keyOrder: readonly string[] = [],
): string {
  return setYamlValues(text, [[path, value]], keyOrder);
}

/**
 * Applies `setYamlValue` to several paths, none a prefix of another. Changed scalars share one
 * parse.
 */
export function setYamlValues(
  text: string,
  changes: Iterable<readonly [YamlPath, Json | undefined]>,
  keyOrder: readonly string[] = [],
): string {
  return applyYamlEdit(text, (source) => {
    const plan: EditPlan = { replacements: [], structuralEdits: [], keyOrder };
    for (const [path, value] of changes) diffValues(plan, path, getYamlValue(source, path), value);

    const aliasedReplacements = plan.replacements.filter(
      ([path]) => path.length > 0 && !findYamlEntry(source, path),
    );
    const expandedText = aliasedReplacements.reduce(
      (currentText, [path]) => expandAlias(currentText, path),
      source,
    );
    const splices = plan.replacements.map(([path, value]) =>
      replaceValue(expandedText, path, value),
    );
    return plan.structuralEdits.reduce(
      (currentText, applyEdit) => applyEdit(currentText),
      applyYamlSplices(expandedText, splices),
    );
  });
}

interface EditPlan {
  readonly replacements: (readonly [YamlPath, Json])[];
  /** Additions and removals, inner ones first, since they shift the indexes of later paths. */
  readonly structuralEdits: ((text: string) => string)[];
  readonly keyOrder: readonly string[];
}

function diffValues(
  plan: EditPlan,
  path: YamlPath,
  oldValue: Json | undefined,
  newValue: Json | undefined,
): void {
  if (isJsonEqual(oldValue, newValue)) return;
  if (newValue === undefined) {
    plan.structuralEdits.push((text) => removeEntries(text, path));
  } else if (oldValue === undefined) {
    plan.structuralEdits.push((text) =>
      addEntry(expandAlias(text, path), path, newValue, plan.keyOrder),
    );
  } else if (isObject(oldValue) && isObject(newValue)) {
    diffMaps(plan, path, oldValue, newValue);
  } else if (isList(oldValue) && isList(newValue)) {
    diffLists(plan, path, oldValue, newValue);
  } else {
    plan.replacements.push([path, newValue]);
  }
}

function diffMaps(
  plan: EditPlan,
  path: YamlPath,
  oldValue: JsonObject,
  newValue: JsonObject,
): void {
  const [oldKeys, newKeys] = [Object.keys(oldValue), Object.keys(newValue)];
  const keys = new Set([...newKeys, ...oldKeys]);
  // A key replaced by another with the same index and value is a rename, which preserves its
  // comments.
  for (const [index, oldKey] of oldKeys.entries()) {
    const newKey = newKeys[index];
    if (newKey === undefined || Object.hasOwn(newValue, oldKey) || Object.hasOwn(oldValue, newKey))
      continue;
    if (!isJsonEqual(oldValue[oldKey], newValue[newKey])) continue;
    plan.structuralEdits.push((text) => renameYamlKey(text, [...path, oldKey], newKey));
    keys.delete(oldKey);
    keys.delete(newKey);
  }
  for (const key of keys)
    diffValues(plan, [...path, key], getOwnProperty(oldValue, key), getOwnProperty(newValue, key));
}

function diffLists(
  plan: EditPlan,
  path: YamlPath,
  oldValue: readonly Json[],
  newValue: readonly Json[],
): void {
  const minLength = Math.min(oldValue.length, newValue.length);
  let commonSuffixLength = 0;
  while (
    commonSuffixLength < minLength &&
    isJsonEqual(oldValue.at(-1 - commonSuffixLength), newValue.at(-1 - commonSuffixLength))
  )
    commonSuffixLength++;
  const pairedCount = minLength - commonSuffixLength;
  for (let i = 0; i < pairedCount; i++) diffValues(plan, [...path, i], oldValue[i], newValue[i]);
  if (oldValue.length > newValue.length) {
    plan.structuralEdits.push((text) =>
      removeEntries(text, [...path, pairedCount], oldValue.length - newValue.length),
    );
  }
  newValue.slice(pairedCount, newValue.length - commonSuffixLength).forEach((item, itemOffset) => {
    plan.structuralEdits.push((text) => addItem(text, path, pairedCount + itemOffset, item));
  });
}

function addEntry(text: string, path: YamlPath, value: Json, keyOrder: readonly string[]): string {
  const parent = getYamlValue(text, path.slice(0, -1));
  if (isList(parent)) return addItem(text, path.slice(0, -1), parent.length, value);
  return addKey(text, path, value, keyOrder);
}

/**
 * Removes the key or list item at `path`, if present. An emptied collection becomes `{}` or `[]`.
 */
export function removeYamlValue(text: string, path: YamlPath): string {
  return setYamlValue(text, path, undefined);
}

/**
 * Inserts an item in the list at `listPath`, creating it if missing. An `index` past the end
 * appends.
 */
export function insertYamlItem(
  text: string,
  listPath: YamlPath,
  index: number,
  value: Json,
): string {
  return applyYamlEdit(text, (source) => addItem(source, listPath, index, value));
}

/**
 * Renames the key at `path` without moving it.
 * @throws {Halt} `invalid` if a sibling key `name` exists.
 */
export function renameYamlKey(text: string, path: YamlPath, name: string): string {
  if (path.at(-1) === name) return text;
  const parentPath = path.slice(0, -1);
  if (getYamlValue(text, [...parentPath, name]) !== undefined) {
    throw new Halt("invalid", {
      code: "name-taken",
      message: `The name \`${name}\` already exists.`,
      fix: "Choose another name.",
    });
  }
  return applyYamlEdit(text, (normalizedText) => {
    const source = expandAlias(normalizedText, parentPath);
    const entry = findYamlEntry(source, path);
    if (entry === undefined) return normalizedText;
    const keyText = formatScalar(name, entry.parent.flow ?? false);
    return applyYamlSplices(source, [{ from: entry.start, to: entry.keyEnd, insert: keyText }]);
  });
}
