import { Play } from "lucide-react";
import { useState, type ReactNode } from "react";
import { parseRecord } from "../../journal/records";
import { captureResult, type ActRecord, type Result } from "../../kernel-sim";
import type { DialogProps } from "../feature";
import {
  Dialog,
  Field,
  formatEffects,
  formatTime,
  JsonView,
  OutcomeBadge,
  ProblemList,
  TextInput,
} from "../components";
import { startReplay, showPane } from "../store";

/** Reads and summarizes a record file. None of its code runs until Replay is pressed. */
export default function ImportRecordDialog({ onClose }: DialogProps): ReactNode {
  const [parseResult, setParseResult] = useState<Result<ActRecord>>();
  const record = parseResult?.outcome === "ok" ? parseResult.value : undefined;
  const readRecordFile = async (file: File | undefined): Promise<void> =>
    setParseResult(file && (await captureResult(async () => parseRecord(await file.text()))));
  const handleSubmit = (): void => {
    if (record === undefined) return;
    onClose();
    showPane("Timeline");
    void startReplay(record);
  };
  return (
    <Dialog
      title="Import a record"
      description="Replaying runs the record's own code in the sandbox. It makes no Call and changes nothing here."
      onClose={onClose}
      onSubmit={handleSubmit}
      submit={{ label: "Replay", icon: Play, disabled: record === undefined }}
    >
      <Field label="Record file" hint="A file saved with Export record, or by the command line.">
        <TextInput
          type="file"
          accept=".json,application/json"
          onInput={(event) => void readRecordFile(event.currentTarget.files?.[0])}
        />
      </Field>
      {parseResult && parseResult.outcome !== "ok" && <ProblemList problems={parseResult.errors} />}
      {record && (
        <div className="card padded stack">
          <div className="row wrap">
            <strong>{record.action}</strong>
            <OutcomeBadge outcome={record.outcome} />
            <span className="muted">
              {record.principal} · {formatTime(record.time)} · {formatEffects(record)}
            </span>
          </div>
          <JsonView name="input" value={record.input} />
        </div>
      )}
    </Dialog>
  );
}
