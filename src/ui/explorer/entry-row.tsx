import { Ellipsis, FileCode, Pencil, SlidersHorizontal, Trash2 } from "lucide-react";
import { memo, useState, type ReactNode } from "react";
import { PATH_BUILDERS, MANIFEST_FILE } from "../../workspace";
import { IconButton, Menu, MenuItem, MenuSeparator } from "../components";
import {
  runWithErrorToast,
  getState,
  openDialog,
  openTab,
  revealLocation,
  isSameTab,
  useRingside,
} from "../store";
import { openEntry } from "./entries";
import { isDeclaredInManifest, type ExplorerSection } from "./sections";

interface EntryRowProps {
  readonly section: ExplorerSection;
  readonly name: string;
}

export const EntryRow = memo(function EntryRow({ section, name }: EntryRowProps): ReactNode {
  const { type, icon: Icon, tone } = section;
  const file = PATH_BUILDERS[type]?.(name);
  const isCurrent = useRingside((state) => isSameTab(state.tab, { type, name }));
  const hasProblems = useRingside(
    (state) => file !== undefined && state.problems.some((problem) => problem.file === file),
  );
  // A menu is expensive and there may be a thousand rows, so it is mounted on first hover or focus.
  const [shouldRenderMenu, setShouldRenderMenu] = useState(false);
  const [isOpen, setOpen] = useState(false);
  return (
    <li
      className="entry"
      data-current={isCurrent}
      onPointerEnter={() => setShouldRenderMenu(true)}
      onFocus={() => setShouldRenderMenu(true)}
      onContextMenu={(event) => {
        event.preventDefault();
        setOpen(true);
      }}
    >
      <button
        type="button"
        className="entry-name"
        aria-current={isCurrent}
        title={name}
        onClick={() => openEntry(type, name)}
      >
        <Icon className="toned" data-tone={tone} />
        <span className="truncate">{name}</span>
      </button>
      {hasProblems && <span className="entry-problem-mark" role="img" aria-label="has problems" />}
      {(shouldRenderMenu || isCurrent) && name !== MANIFEST_FILE && (
        <Menu
          open={isOpen}
          onOpenChange={setOpen}
          trigger={
            <IconButton
              icon={Ellipsis}
              size="small"
              className="entry-more"
              label="Rename or delete"
            />
          }
        >
          <EntryMenu section={section} name={name} />
        </Menu>
      )}
    </li>
  );
});

function EntryMenu({ section: { type }, name }: EntryRowProps): ReactNode {
  const { definitions } = getState();
  const location = isDeclaredInManifest(type)
    ? definitions[`${type}s`].get(name)?.location
    : undefined;
  return (
    <>
      {type === "action" && (
        <MenuItem icon={SlidersHorizontal} onSelect={() => openTab({ type, name })}>
          Edit validations
        </MenuItem>
      )}
      {location && (
        <MenuItem icon={FileCode} onSelect={() => revealLocation(location)}>
          Show in {MANIFEST_FILE}
        </MenuItem>
      )}
      <MenuItem icon={Pencil} onSelect={() => openDialog("rename", { type, name })}>
        Rename…
      </MenuItem>
      <MenuSeparator />
      <MenuItem
        icon={Trash2}
        danger
        onSelect={() =>
          runWithErrorToast(async () => (await import("./delete-entry")).deleteEntry(type, name))
        }
      >
        Delete
      </MenuItem>
    </>
  );
}
