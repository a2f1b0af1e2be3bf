import { getState, subscribeToFileChanges, writeFileCoalesced } from "../../store";
import { monaco } from "./monaco";

type Model = monaco.editor.ITextModel;

/** A model for each opened file, by path. It outlives its tab, which preserves the undo history. */
const modelsByPath = new Map<string, Model>();

/** The model that is being synced to or from the store; its change must not be echoed back. */
let syncingModel: Model | undefined;

export const getModelPath = (model: Model): string => model.uri.path.slice(1);

export function getLanguageId(path: string): string {
  if (path.endsWith(".ts")) return "typescript";
  return /\.(ya?ml|json)$/.test(path) ? "yaml" : "plaintext";
}

export function getOrCreateModel(path: string): Model {
  const cachedModel = modelsByPath.get(path);
  if (cachedModel) return cachedModel;
  const text = getState().files.get(path) ?? "";
  const model = monaco.editor.createModel(text, getLanguageId(path), monaco.Uri.file(path));
  model.onDidChangeContent(() =>
    runSync(model, () => writeFileCoalesced(path, model.getValue(undefined, true))),
  );
  modelsByPath.set(path, model);
  return model;
}

function runSync(model: Model, callback: () => void): void {
  if (syncingModel === model) return;
  syncingModel = model;
  try {
    callback();
  } finally {
    syncingModel = undefined;
  }
}

/** Replaces only the differing range, as one undo step, which preserves the cursor and folds. */
function replaceModelText(model: Model, text: string): void {
  const oldText = model.getValue();
  const newText = text.replace(/^\uFEFF/, "").replace(/\r?\n/g, model.getEOL());
  const minLength = Math.min(oldText.length, newText.length);
  let [prefixLength, suffixLength] = [0, 0];
  while (prefixLength < minLength && oldText[prefixLength] === newText[prefixLength])
    prefixLength++;
  while (
    suffixLength < minLength - prefixLength &&
    oldText.at(-1 - suffixLength) === newText.at(-1 - suffixLength)
  )
    suffixLength++;
  const range = monaco.Range.fromPositions(
    model.getPositionAt(prefixLength),
    model.getPositionAt(oldText.length - suffixLength),
  );
  model.pushStackElement();
  model.pushEditOperations(
    [],
    [{ range, text: newText.slice(prefixLength, newText.length - suffixLength) }],
    () => null,
  );
  // Monaco adjusts a range that splits a CRLF or a surrogate pair; then replace the whole text.
  if (model.getValue() !== newText)
    model.pushEditOperations([], [{ range: model.getFullModelRange(), text: newText }], () => null);
  model.pushStackElement();
}

subscribeToFileChanges((changes) => {
  for (const [path, text] of changes) {
    const model = modelsByPath.get(path);
    if (model === undefined) continue;
    if (text !== null) runSync(model, () => replaceModelText(model, text));
    else if (modelsByPath.delete(path)) model.dispose();
  }
});
