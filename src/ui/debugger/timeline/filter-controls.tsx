import { ListFilter } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { Button, Checkbox, Popover, TextInput } from "../../components";
import type { DisplayedRun } from "../../store";
import type { EventCategory } from "./entries";
import { CATEGORY_STYLES } from "./appearance";
import { getRunEntries, useTimelineFilter } from "./playback";

/** The search box and the category filter. */
export function FilterControls({ run }: { run: DisplayedRun }): ReactNode {
  const searchText = useTimelineFilter((filter) => filter.search);
  return (
    <>
      <TextInput
        type="search"
        className="timeline-search"
        aria-label="Search the events"
        placeholder="Search"
        value={searchText}
        onChange={(text) => useTimelineFilter.setState({ search: text })}
      />
      <CategoryFilter run={run} />
    </>
  );
}

function CategoryFilter({ run }: { run: DisplayedRun }): ReactNode {
  const hiddenCategories = useTimelineFilter((filter) => filter.hiddenCategories);
  const categoryCounts = useMemo(() => {
    const countsByCategory = new Map<EventCategory, number>(
      [...hiddenCategories].map((category) => [category, 0]),
    );
    for (const { category } of getRunEntries(run)) {
      if (category !== "end")
        countsByCategory.set(category, (countsByCategory.get(category) ?? 0) + 1);
    }
    const categoryOrder = Object.keys(CATEGORY_STYLES);
    return [...countsByCategory].sort(
      ([a], [b]) => categoryOrder.indexOf(a) - categoryOrder.indexOf(b),
    );
  }, [run, hiddenCategories]);
  const setCategoryVisible = (category: EventCategory, isVisible: boolean): void => {
    const nextHiddenCategories = new Set(hiddenCategories);
    if (isVisible) nextHiddenCategories.delete(category);
    else nextHiddenCategories.add(category);
    useTimelineFilter.setState({ hiddenCategories: nextHiddenCategories });
  };
  return (
    <Popover
      label="Events to show"
      align="end"
      trigger={
        <Button variant={hiddenCategories.size > 0 ? "default" : "ghost"} icon={ListFilter}>
          {hiddenCategories.size > 0 ? `${hiddenCategories.size} hidden` : "Filter"}
        </Button>
      }
    >
      <div className="stack">
        {categoryCounts.length === 0 && <p className="muted">This Act has no events.</p>}
        {categoryCounts.map(([category, entryCount]) => (
          <Checkbox
            key={category}
            checked={!hiddenCategories.has(category)}
            onChange={(isVisible) => setCategoryVisible(category, isVisible)}
            label={
              <>
                {CATEGORY_STYLES[category].label}{" "}
                <span className="muted numeric">{entryCount.toLocaleString("en")}</span>
              </>
            }
          />
        ))}
      </div>
    </Popover>
  );
}
