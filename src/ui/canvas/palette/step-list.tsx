import { Command } from "cmdk";
import { ShieldX } from "lucide-react";
import {
  memo,
  useDeferredValue,
  useMemo,
  useState,
  type PointerEvent,
  type ReactNode,
} from "react";
import type { Definitions } from "../../../kernel-sim";
import { findSignature } from "../../../recipes";
import { useRingside } from "../../store";
import { useGrants } from "../grants";
import { useCanvas } from "../state/store";
import { buildPaletteItems, searchPaletteItems, type StepPaletteItem } from "./palette-items";
import { STEP_APPEARANCES, type StepCategory } from "./step-appearance";

/** Items beyond this count in a group are reachable only by search. */
const MAX_ITEMS_PER_GROUP = 45;

interface StepListProps {
  readonly onPick: (item: StepPaletteItem) => void;
  readonly onItemPointerDown?: (item: StepPaletteItem, event: PointerEvent<HTMLElement>) => void;
  readonly autoFocus?: boolean;
}

/** A searchable list of the steps that can be added. */
export function StepList(props: StepListProps): ReactNode {
  // Deferred: every edit of the recipe creates new `definitions`, which rarely change this list.
  const definitions = useDeferredValue(useRingside((state) => state.definitions));
  const grants = useDeferredValue(useGrants());
  return <StepListContent {...props} definitions={definitions} grants={grants} />;
}

interface StepListContentProps extends StepListProps {
  readonly definitions: Definitions;
  readonly grants: ReadonlyMap<string, unknown>;
}

const StepListContent = memo(function StepListContent(props: StepListContentProps): ReactNode {
  const { definitions, grants, onPick, onItemPointerDown, autoFocus } = props;
  const recipeName = useCanvas((state) => state.name);
  const [query, setQuery] = useState("");
  const matchingItems = useMemo(
    () => searchPaletteItems(buildPaletteItems(recipeName, definitions), query),
    [recipeName, definitions, query],
  );
  const getGroup = (item: StepPaletteItem): string =>
    query.trim() === "" ? item.group : "Matches";
  const isDenied = ({ type, target = "" }: StepPaletteItem): boolean =>
    (type === "do" || type === "run") &&
    !findSignature(type, target, definitions)?.caps.every((capability) => grants.has(capability));
  return (
    <Command
      className="step-list"
      label="Find a step"
      shouldFilter={false}
      vimBindings={false}
      loop
    >
      <Command.Input
        className="control"
        placeholder="Find a step"
        value={query}
        onValueChange={setQuery}
        autoFocus={autoFocus}
      />
      <Command.List className="scroll" label="Steps">
        {[...new Set(matchingItems.map(getGroup))].map((groupName) => {
          const groupItems = matchingItems.filter((item) => getGroup(item) === groupName);
          const hiddenCount = groupItems.length - MAX_ITEMS_PER_GROUP;
          return (
            <Command.Group
              key={groupName}
              heading={
                <span className="caption">
                  {groupName}
                  {hiddenCount > 0 && ` · search for ${hiddenCount} more`}
                </span>
              }
            >
              {groupItems.slice(0, MAX_ITEMS_PER_GROUP).map((item) => (
                <Command.Item
                  key={`${item.type} ${item.target}`}
                  value={`${item.type} ${item.target}`}
                  className="step-entry"
                  aria-label={item.title}
                  title={item.description}
                  onSelect={() => {
                    setQuery("");
                    onPick(item);
                  }}
                  onPointerDown={(event) => onItemPointerDown?.(item, event)}
                >
                  <StepIcon category={item.category} />
                  <span className="truncate">{item.title}</span>
                  <span className="step-entry-description muted small truncate grow">
                    {item.description}
                  </span>
                  {isDenied(item) && (
                    <ShieldX
                      className="muted"
                      role="img"
                      aria-label="Not granted to the selected principal"
                    />
                  )}
                </Command.Item>
              ))}
            </Command.Group>
          );
        })}
      </Command.List>
      {matchingItems.length === 0 && <p className="muted small">No step matches the search.</p>}
    </Command>
  );
});

export function StepIcon({ category }: { category: StepCategory }): ReactNode {
  const { icon: Icon, tone } = STEP_APPEARANCES[category];
  return (
    <span className="step-icon" data-tone={tone}>
      <Icon />
    </span>
  );
}
