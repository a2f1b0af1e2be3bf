import { History } from "lucide-react";
import type { ReactNode } from "react";
import { getTestPath } from "../../workspace";
import { Banner, Button, formatTime } from "../components";
import { closeTab, revealLocation, useRingside } from "../store";
import { CodeEditor } from "./code-editor";

export function FileEditor({ name }: { name: string }): ReactNode {
  return <CodeEditor path={name} />;
}

export function TestEditor({ name }: { name: string }): ReactNode {
  return <CodeEditor path={getTestPath(name)} />;
}

/** Displays the file `name` at the version of the current run. */
export function HistoricalFileEditor({ name }: { name: string }): ReactNode {
  const displayedRun = useRingside((state) => state.run);
  const text = displayedRun?.files?.get(name);
  const openCurrentVersion = (): void => {
    closeTab({ type: "past", name });
    revealLocation({ file: name });
  };
  if (displayedRun === undefined || text === undefined) return <CodeEditor path={name} />;
  return (
    <div className="pane">
      <Banner
        icon={History}
        actions={
          <Button size="small" onClick={openCurrentVersion}>
            Edit current version
          </Button>
        }
      >
        This is the code as it ran on {formatTime(displayedRun.record.time)}.
      </Banner>
      <CodeEditor path={name} text={text} />
    </div>
  );
}
