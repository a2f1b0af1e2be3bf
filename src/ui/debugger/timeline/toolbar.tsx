import { ChevronFirst, ChevronLast, Pause, Play } from "lucide-react";
import { useEffect, useEffectEvent, useState, type ReactNode } from "react";
import { IconButton, Progress, SegmentedControl } from "../../components";
import { useRingside, type DisplayedRun } from "../../store";
import { LineControls } from "../lines/line-controls";
import { cancelMoves, startLineStepping, stopLineStepping, usePause } from "../lines/line-steps";
import type { TimelineEntry } from "./entries";
import { FilterControls } from "./filter-controls";
import { StepButtons } from "./step-buttons";
import { seekTimeline, stepTimeline, useScrubberPosition } from "./playback";

/** Playback takes about `totalMs`, with each step between `minStepMs` and `maxStepMs`. */
const PLAYBACK_TIMING = { totalMs: 10_000, maxStepMs: 600, minStepMs: 30 };

export function TimelineToolbar({
  run,
  entries,
}: {
  run: DisplayedRun;
  entries: readonly TimelineEntry[];
}): ReactNode {
  const isLineMode = useRingside((state) => state.selection?.step !== undefined);
  const abortController = usePause((state) => state.abortController);
  const position = useScrubberPosition(entries);
  const { index, maxIndex, text, isFirst, isLast } = position;
  return (
    <div className="toolbar">
      <div className="timeline-buttons">
        <IconButton
          icon={ChevronFirst}
          label="To the start"
          aria-disabled={isFirst}
          onClick={() => seekTimeline(entries, 0)}
        />
        <StepButtons position={position}>
          <PlayButton
            key={run.record.id}
            index={index}
            maxIndex={maxIndex}
            onRestart={() => seekTimeline(entries, 0)}
          />
        </StepButtons>
        <IconButton
          icon={ChevronLast}
          label="To the end"
          aria-disabled={isLast}
          onClick={() => seekTimeline(entries, maxIndex)}
        />
      </div>
      <Scrubber
        index={index}
        maxIndex={maxIndex}
        text={text}
        isSettled={abortController === undefined}
        onSeek={(targetIndex) => seekTimeline(entries, targetIndex)}
      />
      <output className="timeline-position muted small numeric" aria-label="Position">
        {text}
      </output>
      {abortController && <Progress label="Replaying" onCancel={cancelMoves} />}
      {isLineMode ? <LineControls /> : <FilterControls run={run} />}
      <SegmentedControl
        label="Step by"
        value={isLineMode ? "Lines" : "Events"}
        options={["Events", "Lines"]}
        onChange={(mode) => (mode === "Lines" ? startLineStepping() : stopLineStepping())}
      />
    </div>
  );
}

interface ScrubberProps {
  readonly index: number;
  readonly maxIndex: number;
  readonly text: string;
  /** Whether `index` reflects the last seek. Until then the thumb stays under the pointer. */
  readonly isSettled: boolean;
  readonly onSeek: (targetIndex: number) => void;
}

function Scrubber({ index, maxIndex, text, isSettled, onSeek }: ScrubberProps): ReactNode {
  const [draggedIndex, setDraggedIndex] = useState<number>();
  if (isSettled && draggedIndex !== undefined) setDraggedIndex(undefined);
  return (
    <input
      type="range"
      className="timeline-scrubber"
      aria-label="Scrub"
      aria-valuetext={text}
      max={maxIndex}
      style={{ "--done": `${(100 * (draggedIndex ?? index)) / (maxIndex || 1)}%` } as object}
      value={draggedIndex ?? index}
      onChange={({ target }) => {
        setDraggedIndex(target.valueAsNumber);
        onSeek(target.valueAsNumber);
      }}
    />
  );
}

function PlayButton({
  index,
  maxIndex,
  onRestart,
}: {
  index: number;
  maxIndex: number;
  onRestart: () => void;
}): ReactNode {
  const [isPlaying, setPlaying] = useState(false);
  const advancePlayback = useEffectEvent(() => {
    if (usePause.getState().abortController) return;
    if (index < maxIndex) stepTimeline("forward");
    else setPlaying(false);
  });
  useEffect(() => {
    if (!isPlaying) return undefined;
    const { totalMs, maxStepMs, minStepMs } = PLAYBACK_TIMING;
    const timer = setInterval(
      () => advancePlayback(),
      Math.min(maxStepMs, Math.max(minStepMs, totalMs / maxIndex)),
    );
    return () => clearInterval(timer);
  }, [isPlaying, maxIndex]);
  const togglePlayback = (): void => {
    if (!isPlaying && index === maxIndex) onRestart();
    setPlaying(!isPlaying);
  };
  return (
    <IconButton
      icon={isPlaying ? Pause : Play}
      label={isPlaying ? "Pause" : "Play"}
      onClick={togglePlayback}
    />
  );
}
