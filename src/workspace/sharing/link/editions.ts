import { Halt } from "../../../kernel-sim";
import type { Files } from "../../files";

type Edition = { readonly default: Readonly<Record<string, string>> };

/**
 * Frozen copies of the examples, used as the base of link deltas. The examples may change, but
 * existing links depend on these: never edit or remove an edition. `build/freeze-example.ts` adds
 * one.
 */
export const EDITIONS: ReadonlyMap<string, () => Promise<Edition>> = new Map<
  string,
  () => Promise<Edition>
>([
  ["shop.1", () => import("./editions/shop.1.json")],
  ["network.1", () => import("./editions/network.1.json")],
  ["payables.1", () => import("./editions/payables.1.json")],
  ["spellbook.1", () => import("./editions/spellbook.1.json")],
  ["package-set.1", () => import("./editions/package-set.1.json")],
]);

export async function loadEdition(name: string | undefined): Promise<Files> {
  if (name === undefined) return new Map();
  const edition = await EDITIONS.get(name)?.();
  if (edition) return new Map(Object.entries(edition.default));
  throw new Halt("invalid", {
    code: "unknown-format",
    message: `This link is based on the example ${name.slice(0, 40)}, which this release does not include.`,
    fix: "Open it with a newer release of Ringside.",
  });
}

/**
 * Finds the edition with the longest total of lines in common with `files`, if that exceeds 500
 * characters.
 */
export async function findNearestEdition(files: Files): Promise<string | undefined> {
  let nearestName: string | undefined;
  let maxSharedLength = 500;
  for (const name of EDITIONS.keys()) {
    let sharedLength = 0;
    for (const [path, text] of await loadEdition(name)) {
      const lines = new Set(text.split("\n"));
      for (const line of files.get(path)?.split("\n", 2000) ?? [])
        if (lines.delete(line)) sharedLength += line.length;
    }
    if (sharedLength > maxSharedLength) [nearestName, maxSharedLength] = [name, sharedLength];
  }
  return nearestName;
}
