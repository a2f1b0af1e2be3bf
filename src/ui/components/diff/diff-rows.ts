import type { Edit, EditSet } from "../../../kernel-sim";

export type EditChangeType = "created" | "changed" | "deleted";

export interface KindHeading {
  readonly kind: string;
  readonly counts: Readonly<Record<EditChangeType, number>>;
}

export function getChangeType({ before, after }: Edit): EditChangeType {
  if (before === null) return "created";
  return after === null ? "deleted" : "changed";
}

/**
 * Returns each kind's heading, followed by its edits unless it is in `collapsedKinds`. Kinds are in
 * order of first occurrence.
 */
export function buildDiffRows(
  edits: EditSet,
  collapsedKinds: ReadonlySet<string>,
): (KindHeading | Edit)[] {
  const groupsByKind = new Map<string, { counts: Record<EditChangeType, number>; edits: Edit[] }>();
  for (const edit of edits) {
    let group = groupsByKind.get(edit.kind);
    if (group === undefined) {
      group = { counts: { created: 0, changed: 0, deleted: 0 }, edits: [] };
      groupsByKind.set(edit.kind, group);
    }
    group.counts[getChangeType(edit)]++;
    group.edits.push(edit);
  }
  const rows: (KindHeading | Edit)[] = [];
  for (const [kind, group] of groupsByKind) {
    rows.push({ kind, counts: group.counts });
    if (!collapsedKinds.has(kind)) for (const edit of group.edits) rows.push(edit);
  }
  return rows;
}
