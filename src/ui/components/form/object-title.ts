import { getOwnProperty, type Kind, type Row } from "../../../kernel-sim";

/** Returns the first string prop of `kind` whose name ends in name, title, label or subject. */
function findTitleProp(kind: Kind | undefined): string | undefined {
  const stringProps = [...(kind?.props ?? [])].filter(([, { type }]) => type === "string");
  return stringProps.find(([name]) => /(name|title|label|subject)$/i.test(name))?.[0];
}

export function getObjectTitle(row: Row | null, kind: Kind | undefined): string | undefined {
  const prop = findTitleProp(kind);
  const title = row && prop !== undefined ? getOwnProperty(row, prop) : undefined;
  return typeof title === "string" ? title.slice(0, 200) : undefined;
}

/** Joins the first four string values of an object, for use when it has no title. */
export function formatObjectSummary({ id: _id, ...props }: Row): string {
  const stringValues = Object.values(props).filter((value) => typeof value === "string");
  return stringValues
    .slice(0, 4)
    .map((text) => text.slice(0, 40))
    .join(" · ");
}
