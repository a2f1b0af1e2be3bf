import type { Feature } from "./feature";

const DEFAULT_ORDER = 1000;

function compareByOrder(
  { order: leftOrder = DEFAULT_ORDER }: { order?: number },
  { order: rightOrder = DEFAULT_ORDER }: { order?: number },
): number {
  return leftOrder - rightOrder;
}

export const FEATURES = Object.values(
  import.meta.glob<Feature>("./*/feature.{ts,tsx}", { eager: true, import: "default" }),
).sort(compareByOrder);

function collectFromFeatures<T>(selectItems: (feature: Feature) => readonly T[] | undefined): T[] {
  return FEATURES.flatMap((feature) => selectItems(feature) ?? []);
}

export const EDITORS = new Map(collectFromFeatures(({ editors = {} }) => Object.entries(editors)));
export const DIALOGS = new Map(collectFromFeatures(({ dialogs = {} }) => Object.entries(dialogs)));
export const VIEWS = collectFromFeatures(({ views }) => views).sort(compareByOrder);
export const PANES = collectFromFeatures(({ panes }) => panes).sort(compareByOrder);
export const HEADER_ITEMS = collectFromFeatures(({ header }) => header);
export const BANNERS = collectFromFeatures(({ banners }) => banners);
export const MOBILE_TOOLBARS = collectFromFeatures(({ mobileToolbars }) => mobileToolbars);
export const COMMANDS = collectFromFeatures(({ commands }) => commands);
export const CREATORS = collectFromFeatures(({ creators }) => creators);
export const RUN_ACTIONS = collectFromFeatures(({ runActions }) => runActions);
export const SHORTCUTS = collectFromFeatures(({ shortcuts }) => shortcuts);
