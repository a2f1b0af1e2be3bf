import { useReactFlow } from "@xyflow/react";
import {
  ArrowDown,
  ArrowUp,
  ClipboardPaste,
  Copy,
  CopyPlus,
  Play,
  Scissors,
  Trash2,
} from "lucide-react";
import { Popover } from "radix-ui";
import { useRef, type ReactNode } from "react";
import { createPortal } from "react-dom";
import { Menu, MenuItem, MenuSeparator, PHONE_MEDIA_QUERY, useMediaQuery } from "../../components";
import { StepList } from "../palette/step-list";
import {
  addStep,
  getSelectionYaml,
  deleteSelectedSteps,
  duplicateSelectedSteps,
  moveSelection,
  pasteYaml,
  previewUpToStep,
  getSelectedStepIds,
} from "../state/commands";
import { focusBoard, focusInspector } from "../state/keyboard";
import { getCanvasState, setCanvasState, useCanvas } from "../state/store";

/** The popover that lists the steps that can be inserted at `pickerSlot`. */
export function SlotPicker(): ReactNode {
  const flowInstance = useReactFlow();
  const pickerSlot = useCanvas((state) => state.pickerSlot);
  const isPhone = useMediaQuery(PHONE_MEDIA_QUERY);
  const hasAdded = useRef(false);
  const slot = getCanvasState().layout.slots.find(
    ({ block, index }) => block === pickerSlot?.block && index === pickerSlot.index,
  );
  if (slot === undefined) return null;
  const anchor = {
    getBoundingClientRect: () => DOMRect.fromRect(flowInstance.flowToScreenPosition(slot)),
  };
  return (
    <Popover.Root open onOpenChange={() => setCanvasState({ pickerSlot: undefined })}>
      <Popover.Anchor virtualRef={{ current: anchor }} />
      <Popover.Portal>
        <Popover.Content
          className="floating slot-picker"
          aria-label="Add a step"
          side={isPhone ? "bottom" : "right"}
          sideOffset={20}
          collisionPadding={8}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            if (!hasAdded.current && document.activeElement === document.body) focusBoard();
            hasAdded.current = false;
          }}
        >
          <StepList
            autoFocus
            onPick={(item) => {
              hasAdded.current = true;
              setCanvasState({ pickerSlot: undefined });
              addStep(item, slot);
              focusInspector();
            }}
          />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

/** The context menu of the selected steps. */
export function StepMenu(): ReactNode {
  const position = useCanvas((state) => state.menuPosition);
  if (position === undefined) return null;
  const copyToClipboard = (): Promise<void> => navigator.clipboard.writeText(getSelectionYaml());
  const closeMenu = (): void => {
    setCanvasState({ menuPosition: undefined });
    requestAnimationFrame(focusBoard);
  };
  return createPortal(
    <Menu
      open
      onOpenChange={closeMenu}
      trigger={
        <button
          type="button"
          aria-label="Steps"
          style={{ position: "fixed", left: position.x, top: position.y }}
        />
      }
    >
      <MenuItem
        icon={Play}
        shortcut="Shift+Enter"
        onSelect={() => previewUpToStep(getSelectedStepIds().at(-1))}
      >
        Preview up to here
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={ArrowUp} shortcut="Alt+ArrowUp" onSelect={() => moveSelection(-1)}>
        Move up
      </MenuItem>
      <MenuItem icon={ArrowDown} shortcut="Alt+ArrowDown" onSelect={() => moveSelection(1)}>
        Move down
      </MenuItem>
      <MenuItem icon={CopyPlus} shortcut="$mod+D" onSelect={duplicateSelectedSteps}>
        Duplicate
      </MenuItem>
      <MenuItem icon={Copy} shortcut="$mod+C" onSelect={copyToClipboard}>
        Copy
      </MenuItem>
      <MenuItem
        icon={Scissors}
        shortcut="$mod+X"
        onSelect={() => copyToClipboard().then(deleteSelectedSteps)}
      >
        Cut
      </MenuItem>
      <MenuItem
        icon={ClipboardPaste}
        shortcut="$mod+V"
        onSelect={() => navigator.clipboard.readText().then(pasteYaml)}
      >
        Paste after
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Trash2} shortcut="Delete" danger onSelect={deleteSelectedSteps}>
        Delete
      </MenuItem>
    </Menu>,
    document.body,
  );
}
