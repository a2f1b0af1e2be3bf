import type { ReactNode } from "react";
import { useRingside, type DisplayedRun } from "../../store";
import { findEntryIndex } from "./entries";
import { StepButtons } from "./step-buttons";
import "./timeline.css";
import { useEntries, useScrubberPosition } from "./playback";

/** Step controls under the editor and run screens of a phone, where the timeline is not visible. */
export default function StepBar(): ReactNode {
  const displayedRun = useRingside((state) => state.run);
  const isVisible = useRingside(({ screen }) => screen === "editor" || screen === "run");
  return isVisible && displayedRun?.timeline?.length ? <StepBarContent run={displayedRun} /> : null;
}

function StepBarContent({ run }: { run: DisplayedRun }): ReactNode {
  const selection = useRingside((state) => state.selection);
  const entries = useEntries(run);
  const position = useScrubberPosition(entries);
  const title = selection
    ? (entries[findEntryIndex(entries, selection.event)]?.title ?? "Before it starts")
    : "Step through this Act";
  return (
    <div className="timeline-buttons step-bar">
      <StepButtons position={position}>
        <output className="row grow small">
          <span className="grow truncate">{title}</span>
          <span className="muted numeric">{position.text}</span>
        </output>
      </StepButtons>
    </div>
  );
}
