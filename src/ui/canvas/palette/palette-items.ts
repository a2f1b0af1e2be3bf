import type { Definitions } from "../../../kernel-sim";
import type { StepChoice } from "../../../recipes/edits";
import { STEP_APPEARANCES, type StepCategory } from "./step-appearance";

export interface StepPaletteItem extends StepChoice {
  readonly group: string;
  readonly category: StepCategory;
  readonly title: string;
  readonly description?: string | undefined;
}

const LOGIC_STEPS = [
  ["let", "Bind a value to a name"],
  ["require", "Refuse unless a condition is true"],
  ["if", "Branch on a condition"],
  ["for", "Loop over a list"],
] as const;

/** Lists every step that can be added to the recipe `recipeName`. */
export function buildPaletteItems(
  recipeName: string,
  { kinds, ops, functions, actions }: Definitions,
): StepPaletteItem[] {
  const otherActions = [...actions.values()].filter(
    ({ body }) => !("recipe" in body) || body.recipe !== recipeName,
  );
  const createItemMapper =
    (groupName: string, type: "do" | "run", category: StepCategory) =>
    ({ name, description }: { name: string; description?: string }): StepPaletteItem => ({
      group: groupName,
      type,
      category,
      target: name,
      title: name,
      description,
    });
  return [
    ...LOGIC_STEPS.map(([type, description]): StepPaletteItem => ({
      group: "Logic",
      type,
      category: type,
      title: STEP_APPEARANCES[type].label,
      description,
    })),
    ...[...ops.values()].map(createItemMapper("Calls", "do", "call")),
    ...[...functions.values()].map(createItemMapper("Functions", "run", "function")),
    ...[...kinds.keys()].flatMap((kind) =>
      (["create", "update", "delete"] as const).map((category): StepPaletteItem => ({
        group: "Objects",
        type: "do",
        category,
        target: `${kind}.${category}`,
        title: `${STEP_APPEARANCES[category].label} ${kind}`,
      })),
    ),
    ...otherActions.map(createItemMapper("Actions", "do", "action")),
  ];
}

/**
 * Returns the `items` that contain every term of `text`, ranked by exact name, name prefix, terms
 * in the name, then terms in the description or group.
 */
export function searchPaletteItems(
  items: readonly StepPaletteItem[],
  text: string,
): readonly StepPaletteItem[] {
  const query = text.trim().toLowerCase();
  if (query === "") return items;
  const containsAllTerms = (searchedText: string): boolean =>
    query.split(/\s+/).every((term) => searchedText.toLowerCase().includes(term));
  const getRank = ({ title, target = "", description, group }: StepPaletteItem): number => {
    const names = [title.toLowerCase(), target.toLowerCase()];
    if (names.includes(query)) return 0;
    if (names.some((name) => name.startsWith(query))) return 1;
    if (containsAllTerms(`${title} ${target}`)) return 2;
    return containsAllTerms(`${title} ${description ?? ""} ${group}`) ? 3 : Infinity;
  };
  return items
    .filter((item) => getRank(item) < Infinity)
    .toSorted((a, b) => getRank(a) - getRank(b));
}
