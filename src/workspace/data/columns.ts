import type { Fields, Type } from "../../kernel-sim";

/** Normalizes a header or prop name for matching: ignores case, whitespace and underscores. */
export function normalizeColumnName(name: string): string {
  return name
    .normalize()
    .replace(/[\s_\p{Cf}]/gu, "")
    .toLowerCase();
}

/** The headers that can match the prop `name`, in order of preference. */
export function getCandidateHeaders(name: string, type: Type): readonly string[] {
  return type.column === undefined ? [name, ...(type.was ?? [])] : [type.column];
}

/** Finds the prop that the `key` column `column` maps to, if any. */
export function findPropForColumn(props: Fields, column: string): string | undefined {
  if (props.has(column)) return column;
  const normalizedColumn = normalizeColumnName(column);
  const [name] =
    [...props].find((prop) =>
      getCandidateHeaders(...prop).some(
        (header) => normalizeColumnName(header) === normalizedColumn,
      ),
    ) ?? [];
  return name;
}
