import { StepBack, StepForward } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../components";
import { stepTimeline, type ScrubberPosition } from "./playback";

/** The buttons use `aria-disabled`, not `disabled`, so that they keep focus at either end. */
export function StepButtons({
  position,
  children,
}: {
  position: ScrubberPosition;
  children: ReactNode;
}): ReactNode {
  return (
    <>
      <IconButton
        icon={StepBack}
        label="Step back"
        shortcut="Alt+Comma"
        aria-disabled={position.isFirst}
        onClick={() => stepTimeline("back")}
      />
      {children}
      <IconButton
        icon={StepForward}
        label="Step forward"
        shortcut="Alt+Period"
        aria-disabled={position.isLast}
        onClick={() => stepTimeline("forward")}
      />
    </>
  );
}
