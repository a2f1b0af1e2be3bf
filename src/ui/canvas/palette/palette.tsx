import { useReactFlow } from "@xyflow/react";
import { memo, type ReactNode } from "react";
import { dragToSlot } from "../board/drag";
import { addStep } from "../state/commands";
import { focusBoard } from "../state/keyboard";
import { StepList } from "./step-list";

/** The step list beside the canvas. A click inserts after the selection; a drag, at any slot. */
export const StepPalette = memo(function StepPalette(): ReactNode {
  const flowInstance = useReactFlow();
  return (
    <section className="palette" aria-label="Palette">
      <StepList
        onPick={(item) => {
          addStep(item);
          focusBoard();
        }}
        onItemPointerDown={(item, event) => {
          // On a touch screen, dragging scrolls the list.
          if (event.pointerType !== "touch")
            dragToSlot(
              event,
              flowInstance,
              () => [],
              (slot) => addStep(item, slot),
            );
        }}
      />
    </section>
  );
});
