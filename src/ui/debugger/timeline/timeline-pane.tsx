import { Footprints, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { Button, EmptyState, Split, useMediaQuery } from "../../components";
import { TryActionButton } from "../../run";
import { openDialog, traceCurrentRun, useRingside, type DisplayedRun } from "../../store";
import { PauseView } from "../lines/pause-view";
import { EntryDetails } from "./entry-details";
import { findEntryIndex } from "./entries";
import { EntryList } from "./entry-list";
import "./timeline.css";
import { TimelineToolbar } from "./toolbar";
import { getRunEntries, useEntries } from "./playback";

export default function TimelinePane(): ReactNode {
  const displayedRun = useRingside((state) => state.run);
  const isBusy = useRingside((state) => state.pendingOperation !== undefined);
  if (displayedRun?.timeline) return <Timeline run={displayedRun} />;
  if (displayedRun) {
    return (
      <div className="pane timeline-untraced">
        <EmptyState
          icon={Footprints}
          title="This Act has not been traced yet"
          action={
            <Button disabled={isBusy} onClick={() => void traceCurrentRun()}>
              Trace it
            </Button>
          }
        >
          Tracing replays the Act until it ends or you press Stop. No Call is resent.
        </EmptyState>
      </div>
    );
  }
  return (
    <EmptyState
      icon={Footprints}
      title="Nothing has run yet"
      action={
        <>
          <TryActionButton />
          <Button variant="ghost" icon={Upload} onClick={() => openDialog("import-record")}>
            Import a record
          </Button>
        </>
      }
    >
      Preview an Action, or pick an Act in History, then step through its reads, edits and Calls.
    </EmptyState>
  );
}

function Timeline({ run }: { run: DisplayedRun }): ReactNode {
  const isLineMode = useRingside((state) => state.selection?.step !== undefined);
  const entries = useEntries(run);
  return (
    <div className="pane timeline">
      <TimelineToolbar run={run} entries={entries} />
      <div className="grow">
        <Split
          key={String(isLineMode)}
          label={isLineMode ? "the variables" : "the details"}
          orientation={useMediaQuery("(max-width: 600px)") ? "vertical" : "horizontal"}
          sizedPane="second"
          size={isLineMode ? "68%" : "40%"}
        >
          <EntryList run={run} entries={entries} />
          <SelectionDetails run={run} />
        </Split>
      </div>
    </div>
  );
}

function SelectionDetails({ run }: { run: DisplayedRun }): ReactNode {
  const selection = useRingside((state) => state.selection);
  if (selection?.step !== undefined)
    return <PauseView actId={run.record.id} step={selection.step} />;
  const entries = getRunEntries(run);
  const entry = selection ? entries[findEntryIndex(entries, selection.event)] : entries.at(-1);
  return <EntryDetails key={entry?.eventIndex} run={run} entry={entry} />;
}
