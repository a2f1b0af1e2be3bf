import { Play } from "lucide-react";
import { useEffect, useState, type FormEvent, type ReactNode } from "react";
import {
  captureResult,
  type Call,
  type JsonObject,
  type Op,
  type Result,
} from "../../../kernel-sim";
import {
  Badge,
  Button,
  JsonView,
  pluralize,
  ProblemList,
  Progress,
  TypedForm,
} from "../../components";
import { requestApproval, normalizeFormValue, getState, useRingside } from "../../store";

/** Makes one mocked or live Call of `op` and displays the result. */
export function TryOpForm({ op }: { op: Op }): ReactNode {
  const isLive = useRingside((state) => op.http && state.settings.live?.includes(op.driver));
  const [formValues, setFormValues] = useState<JsonObject>({});
  const [result, setResult] = useState<Result<Call>>();
  const [activeController, setActiveController] = useState<AbortController>();
  useEffect(() => () => activeController?.abort(), [activeController]);
  const input = normalizeFormValue(op.input, formValues);
  const problems = result?.outcome === "ok" ? [] : (result?.errors ?? []);

  const sendCall = async (): Promise<void> => {
    const { session, principal } = getState();
    const controller = new AbortController();
    setActiveController(controller);
    setResult(
      await captureResult(() =>
        session.tryOp(op.name, input, {
          principal,
          approve: requestApproval,
          signal: controller.signal,
        }),
      ),
    );
    setActiveController(undefined);
  };
  const handleSubmit = (event: FormEvent): void => {
    event.preventDefault();
    void sendCall();
  };
  return (
    <form className="stack" onSubmit={handleSubmit}>
      {op.description && <p className="muted">{op.description}</p>}
      <TypedForm fields={op.input} value={input} onChange={setFormValues} problems={problems} />
      <div className="row">
        <Button
          type="submit"
          variant="primary"
          icon={Play}
          disabled={activeController !== undefined}
        >
          {isLive ? "Try it live" : "Try it"}
        </Button>
        {activeController && (
          <Progress label="Waiting for the response" onCancel={() => activeController.abort()} />
        )}
      </div>
      {result?.outcome === "ok" ? (
        <CallResultCard call={result.value} />
      ) : (
        <ProblemList problems={problems.filter(({ field = "" }) => !op.input.has(field))} />
      )}
    </form>
  );
}

function CallResultCard({ call }: { call: Call }): ReactNode {
  const { mode, output, error, duration, attempts = [], reused } = call;
  const responseValue = error ? error.body : output;
  return (
    <section className="driver-result card stack" aria-label="Call result">
      <div className="row wrap">
        <Badge tone={error ? "danger" : "success"}>
          {error ? `failed · ${error.status || "no response"}` : "ok"}
        </Badge>
        <Badge tone={mode === "live" ? "warning" : "neutral"}>{mode}</Badge>
        {reused && <Badge tone="info">reused, not sent again</Badge>}
        <span className="muted small">
          {[
            mode === "live" && duration !== undefined && `${Math.round(duration)} ms`,
            attempts.length > 0 && pluralize(attempts.length + 1, "attempt"),
          ]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </div>
      {error && <p>{error.message}</p>}
      {responseValue !== undefined && <JsonView value={responseValue} expandedDepth={2} />}
    </section>
  );
}
