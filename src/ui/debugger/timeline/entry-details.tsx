import { GitFork } from "lucide-react";
import type { ReactNode } from "react";
import type { ActRecord, Call, Json } from "../../../kernel-sim";
import {
  Badge,
  Button,
  EditView,
  formatTime,
  JsonView,
  OUTCOME_STYLES,
  pluralize,
} from "../../components";
import { openDialog, revealRunLocation, type DisplayedRun } from "../../store";
import type { ForkRequest } from "../compare/fork-dialog";
import type { TimelineEntry, TimelineEntryEvent } from "./entries";
import { formatDuration, formatShortLocation } from "./appearance";

/** The details of the selected `entry`, or of the Act's start if it is `undefined`. */
export function EntryDetails({
  run,
  entry,
}: {
  run: DisplayedRun;
  entry: TimelineEntry | undefined;
}): ReactNode {
  const { record } = run;
  const event = entry?.event;
  const location = event?.place;
  const forkRequest: ForkRequest | undefined =
    event?.type === "call" ? { run, callIndex: event.call } : undefined;
  return (
    <section className="timeline-details" aria-label="Details" tabIndex={0}>
      <div className="row">
        <h3 className="truncate">{entry?.title ?? `Before ${record.action} starts`}</h3>
        <span className="row grow">
          {location?.file && (
            <button
              type="button"
              className="link mono truncate"
              onClick={() => revealRunLocation(location)}
            >
              {formatShortLocation(location)}
            </button>
          )}
        </span>
        {forkRequest && (
          <Button size="small" icon={GitFork} onClick={() => openDialog("fork", forkRequest)}>
            Fork…
          </Button>
        )}
      </div>
      {event ? <EventDetails event={event} record={record} /> : <ActStartDetails record={record} />}
    </section>
  );
}

function ActStartDetails({ record }: { record: ActRecord }): ReactNode {
  return (
    <>
      <p className="muted">
        As {record.principal}, at {formatTime(record.time)}.
      </p>
      <JsonView name="input" value={record.input} expandedDepth={2} />
    </>
  );
}

function EventDetails({
  event,
  record,
}: {
  event: TimelineEntryEvent;
  record: ActRecord;
}): ReactNode {
  switch (event.type) {
    case "read": {
      const { count, sample, id } = event;
      if (id !== undefined && sample.length === 1) return <JsonView value={sample[0]} />;
      return (
        <>
          <p className="muted">
            {pluralize(count, "object")}
            {sample.length > 0 && sample.length < count && `; the first ${sample.length}:`}
          </p>
          <div>
            {sample.map((row, index) => (
              <JsonView key={index} value={row} expandedDepth={0} />
            ))}
          </div>
        </>
      );
    }
    case "edit":
      return <EditView edit={event.edit} />;
    case "call":
    case "answer": {
      const call = record.calls[event.call];
      return call && <CallDetails call={call} />;
    }
    case "log":
      return <pre className="timeline-text">{event.text}</pre>;
    case "validation":
      return <p className="timeline-text">{event.failure ?? "Passed."}</p>;
    case "step": {
      const { fields = {}, value } = event;
      const isValueInFields =
        ["be", "if", "require"].some((field) => field in fields) || "return" in fields;
      return (
        <div>
          {Object.entries(fields).map(([name, fieldValue]) => (
            <JsonView key={name} name={name} value={fieldValue} />
          ))}
          {value !== undefined && !isValueInFields && <JsonView name="result" value={value} />}
        </div>
      );
    }
    case "end":
      if (record.outcome === "ok")
        return <JsonView name="value" value={record.value} expandedDepth={2} />;
      return record.errors?.map(({ message }, index) => (
        <p
          key={index}
          className="timeline-text toned"
          data-tone={OUTCOME_STYLES[record.outcome].tone}
        >
          {message}
        </p>
      ));
  }
}

function CallDetails({ call }: { call: Call }): ReactNode {
  const {
    input,
    output,
    error,
    mode,
    reused,
    started: startedAtMs,
    duration: durationMs,
    key,
    attempts = [],
    status,
  } = call;
  return (
    <>
      <div>
        <JsonView name="input" value={input} />
        {error && <JsonView name="error" value={{ ...error } as Json} />}
        {output !== undefined && <JsonView name="output" value={output} />}
        {key !== undefined && <JsonView name="idempotency key" value={key} />}
      </div>
      <div className="row wrap">
        <Badge tone={mode === "live" ? "call" : "neutral"}>{mode}</Badge>
        {reused !== undefined && <Badge tone="info">reused from Act {reused.slice(0, 8)}</Badge>}
        {status === "unknown" && <Badge tone="warning">sent, outcome unknown</Badge>}
        {startedAtMs !== undefined && durationMs !== undefined && (
          <span className="muted small">
            Sent at {formatDuration(startedAtMs)}, completed in {formatDuration(durationMs)}
          </span>
        )}
      </div>
      {attempts.map(({ status: code, message, waited: delayMs }, index) => (
        <p key={index} className="muted small">
          Attempt {index + 1} failed with {code} ({message}); retried after{" "}
          {formatDuration(delayMs)}.
        </p>
      ))}
    </>
  );
}
