import { isList, isObject, toPatches, type ActRecord, type Edit } from "../kernel-sim";
import { waitForNextTask, SLICE_LENGTH } from "../worker-sandbox";

/**
 * Returns a record's JSON, with its updates as patches. A large edit-set is processed in slices, so
 * that the page stays responsive.
 */
export async function serializeRecord(record: ActRecord): Promise<string> {
  const { edits } = record;
  if (edits.length <= SLICE_LENGTH) return JSON.stringify({ ...record, edits: toPatches(edits) });
  const patches: Edit[] = [];
  for (let offset = 0; offset < edits.length; offset += SLICE_LENGTH) {
    patches.push(...toPatches(edits.slice(offset, offset + SLICE_LENGTH)));
    await waitForNextTask();
  }
  // A depth of 2 also reaches the edits in a revert's input.
  return stringifyInSlices({ ...record, edits: patches }, 2);
}

async function stringifyInSlices(value: unknown, depth: number): Promise<string> {
  const jsonChunks: string[] = [];
  if (isList(value) && value.length > SLICE_LENGTH) {
    for (let offset = 0; offset < value.length; offset += SLICE_LENGTH) {
      jsonChunks.push(JSON.stringify(value.slice(offset, offset + SLICE_LENGTH)).slice(1, -1));
      await waitForNextTask();
    }
    return `[${jsonChunks.join()}]`;
  }
  if (!isObject(value) || depth === 0) return JSON.stringify(value);
  for (const [key, child] of Object.entries(value)) {
    if (child !== undefined)
      jsonChunks.push(`${JSON.stringify(key)}:${await stringifyInSlices(child, depth - 1)}`);
  }
  return `{${jsonChunks.join()}}`;
}
