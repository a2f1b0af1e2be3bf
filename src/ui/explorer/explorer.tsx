import { ChevronDown, Plus } from "lucide-react";
import { memo, useState, type KeyboardEvent, type ReactNode } from "react";
import { useShallow } from "zustand/shallow";
import { CREATORS, EDITORS, VIEWS } from "../features";
import { IconButton, Menu, MenuItem } from "../components";
import { openDialog, openTab, isSameTab, useRingside } from "../store";
import { EntryRow } from "./entry-row";
import "./explorer.css";
import { listEntryNames } from "./entries";
import { SECTIONS, type ExplorerSection } from "./sections";

/** A section with more entries than this is collapsed by default. */
const AUTO_COLLAPSE_THRESHOLD = 40;

export function Explorer(): ReactNode {
  const activeTab = useRingside((state) => state.tab);
  return (
    <nav
      className="explorer"
      aria-label="Explorer"
      data-tour="explorer"
      onKeyDown={handleArrowKeys}
    >
      <ul aria-label="Views">
        {VIEWS.map(({ label, tab }) => {
          const Icon = EDITORS.get(tab.type)?.icon;
          return (
            <li key={label} className="entry" data-current={isSameTab(tab, activeTab)}>
              <button type="button" className="entry-name" onClick={() => openTab(tab)}>
                {Icon && <Icon className="muted" />}
                {label}
              </button>
            </li>
          );
        })}
      </ul>
      {SECTIONS.map((section) => (
        <SectionList key={section.type} section={section} />
      ))}
    </nav>
  );
}

function handleArrowKeys(event: KeyboardEvent<HTMLElement>): void {
  const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (direction === undefined || event.defaultPrevented) return;
  const rows = [
    ...event.currentTarget.querySelectorAll<HTMLElement>(".entry-name, .section-title"),
  ];
  const rowIndex = rows.indexOf(event.target as HTMLElement);
  if (rowIndex < 0) return;
  event.preventDefault();
  rows[rowIndex + direction]?.focus();
}

const SectionList = memo(function SectionList({
  section,
}: {
  section: ExplorerSection;
}): ReactNode {
  const { type, title, description } = section;
  const definitions = useRingside((state) => state.definitions);
  const paths = useRingside(useShallow((state) => [...state.files.keys()]));
  const names = listEntryNames(type, definitions, paths);
  const [expandedOverride, setExpandedOverride] = useState<boolean>();
  const isExpanded = expandedOverride ?? names.length <= AUTO_COLLAPSE_THRESHOLD;
  return (
    <div className="section">
      <div className="section-head">
        <button
          type="button"
          className="section-title caption"
          aria-expanded={isExpanded}
          onClick={() => setExpandedOverride(!isExpanded)}
        >
          {title}
          <ChevronDown />
          {!isExpanded && (
            <span aria-hidden className="numeric">
              {names.length}
            </span>
          )}
        </button>
        <AddButton section={section} />
      </div>
      {isExpanded && names.length === 0 && <p className="section-description">{description}</p>}
      {isExpanded && names.length > 0 && (
        <ul aria-label={title}>
          {names.map((name) => (
            <EntryRow key={name} section={section} name={name} />
          ))}
        </ul>
      )}
    </div>
  );
});

function AddButton({ section: { type, noun, icon } }: { section: ExplorerSection }): ReactNode {
  const openCreateDialog = (): void => openDialog("create", type);
  const creators = CREATORS.filter(({ section }) => section === type);
  const buttonProps = { icon: Plus, size: "small", label: `New ${noun}` } as const;
  if (creators.length === 0) return <IconButton {...buttonProps} onClick={openCreateDialog} />;
  return (
    <Menu trigger={<IconButton {...buttonProps} />}>
      <MenuItem icon={icon} onSelect={openCreateDialog}>
        Blank {noun}…
      </MenuItem>
      {creators.map(({ label, icon, run }) => (
        <MenuItem key={label} icon={icon} onSelect={run}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
