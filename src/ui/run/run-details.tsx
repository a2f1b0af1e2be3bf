import { ArrowLeft, ArrowRight, ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { ActRecord, Call } from "../../kernel-sim";
import {
  Badge,
  formatCallResult,
  formatValueSummary,
  JsonView,
  PagedList,
  pluralize,
} from "../components";

const PAGE_SIZE = 20;
const MAX_LOG_LINE_LENGTH = 4000;

/** An Act's Calls, return value and logs, plus its input if `isPast`. */
export function RunDetails({ record, isPast }: { record: ActRecord; isPast?: boolean }): ReactNode {
  const { value, calls, logs, input } = record;

  return (
    <div className="run-details">
      {isPast && (
        <DetailsSection title="Input" aside={`as ${record.principal}`}>
          <JsonView value={input} expandedDepth={0} />
        </DetailsSection>
      )}
      {calls.length > 0 && (
        <DetailsSection title="Calls">
          <ul>
            <PagedList items={calls} initialCount={PAGE_SIZE}>
              {(call) => <CallRow call={call} />}
            </PagedList>
          </ul>
        </DetailsSection>
      )}
      {value !== null && (
        <DetailsSection title="Returned">
          <JsonView value={value} expandedDepth={JSON.stringify(value).length > 60 ? 1 : 0} />
        </DetailsSection>
      )}
      {logs.length > 0 && (
        <DetailsSection title="Logs" aside={pluralize(logs.length, "line")}>
          <ul>
            <PagedList items={logs} initialCount={PAGE_SIZE}>
              {({ level, text }) => (
                <pre className="log-line" data-level={level}>
                  {text.length > MAX_LOG_LINE_LENGTH
                    ? `${text.slice(0, MAX_LOG_LINE_LENGTH)}… (${pluralize(text.length, "character")})`
                    : text}
                </pre>
              )}
            </PagedList>
          </ul>
        </DetailsSection>
      )}
    </div>
  );
}

function DetailsSection({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title}>
      <details open>
        <summary>
          <ChevronRight />
          <span className="caption grow">{title}</span>
          <span className="muted small">{aside}</span>
        </summary>
        <div className="run-part">{children}</div>
      </details>
    </section>
  );
}

function CallRow({ call }: { call: Call }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { op, input, output, error, mode, reused, status, attempts } = call;
  return (
    <div className="call-row">
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span className="row">
          <strong className="mono toned truncate" data-tone="call">
            {op}
          </strong>
          <Badge tone={mode === "live" ? "call" : "neutral"}>{reused ? "reused" : mode}</Badge>
          {attempts && <Badge>{pluralize(attempts.length + 1, "attempt")}</Badge>}
          {error && <Badge tone="danger">failed</Badge>}
          {status === "unknown" && <Badge tone="warning">unknown</Badge>}
        </span>
        {!isOpen && (
          <span className="call-summary mono muted">
            <ArrowRight />
            <span className="truncate">{formatValueSummary(input)}</span>
            <ArrowLeft />
            <span className="truncate">{formatCallResult(call)}</span>
          </span>
        )}
      </button>
      {isOpen && <JsonView name="input" value={input} />}
      {isOpen && (
        <JsonView name={error ? "error" : "output"} value={error ? { ...error } : output} />
      )}
    </div>
  );
}
