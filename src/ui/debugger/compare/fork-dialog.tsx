import { Footprints, GitFork } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import type { ForkOverride, Replay } from "../../../host";
import {
  isObject,
  captureResult,
  type Json,
  type JsonObject,
  type Result,
  type Type,
} from "../../../kernel-sim";
import type { DialogProps } from "../../feature";
import {
  Button,
  Checkbox,
  Dialog,
  formatValueSummary,
  ProblemList,
  Progress,
  SegmentedControl,
  TypedForm,
} from "../../components";
import { getState, getReplaySource, useRingside, type DisplayedRun } from "../../store";
import { Comparison } from "./comparison";
import { showFork } from "./show-fork";

export interface ForkRequest {
  readonly run: DisplayedRun;
  /** An index into the record's Calls. */
  readonly callIndex: number;
}

const FAILURE_FIELDS = new Map<string, Type>([
  ["status", { type: "integer", description: "0 means a timeout or a network failure." }],
  ["message", { type: "string" }],
  ["body", { type: "json", optional: true }],
]);

/** Overrides the result of one recorded Call, and shows what the Act would then have done. */
export default function ForkDialog({ argument, onClose }: DialogProps): ReactNode {
  const { run, callIndex } = argument as ForkRequest;
  const call = run.record.calls[callIndex]!;
  const outputType = useRingside((state) => state.definitions.ops.get(call.op)?.output);
  const hasCodeChanged = useRingside((state) => state.version !== run.record.version);
  const fields =
    outputType?.type === "props"
      ? outputType.props
      : new Map([["output", outputType ?? { type: "json" as const }]]);
  const recordedOutput = call.output ?? null;
  const [resultType, setResultType] = useState<"Succeeds" | "Fails">("Succeeds");
  const [outputValues, setOutputValues] = useState<JsonObject>(
    outputType?.type !== "props"
      ? { output: recordedOutput }
      : isObject(recordedOutput)
        ? recordedOutput
        : {},
  );
  const [injectedError, setInjectedError] = useState<JsonObject>({
    status: 503,
    message: "Service Unavailable",
    ...call.error,
  });
  const [shouldUseCurrentCode, setShouldUseCurrentCode] = useState(false);
  const [activeController, setActiveController] = useState<AbortController>();
  const [result, setResult] = useState<Result<Replay>>();
  useEffect(() => () => activeController?.abort(), [activeController]);

  const runFork = async (): Promise<void> => {
    const { session, principal } = getState();
    const output: Json =
      outputType?.type === "props" ? outputValues : (outputValues.output ?? null);
    const error = { status: 0, message: "", ...injectedError };
    const forkOverride: ForkOverride =
      resultType === "Succeeds" ? { call: callIndex, output } : { call: callIndex, error };
    const controller = new AbortController();
    setActiveController(controller);
    const options = {
      principal,
      current: shouldUseCurrentCode,
      trace: true,
      signal: controller.signal,
    };
    const forkResult = await captureResult(() =>
      session.fork(getReplaySource(run), forkOverride, options),
    );
    if (controller.signal.aborted) return;
    setResult(forkResult);
    setActiveController(undefined);
  };
  /** Wraps a setter so that editing the form clears the result of the previous values. */
  const withResultReset =
    <T,>(setValue: (value: T) => void) =>
    (value: T) => {
      setValue(value);
      setActiveController(undefined);
      setResult(undefined);
    };

  const forkedReplay = result?.outcome === "ok" ? result.value : undefined;
  return (
    <Dialog
      title={`Fork at ${call.op}`}
      description={`Re-evaluates the Act with a different result for this Call (${formatValueSummary(call.input)}). Nothing is sent or applied.`}
      size="large"
      onClose={onClose}
      onSubmit={() => void runFork()}
      footer={
        <>
          {forkedReplay && (
            <Button icon={Footprints} onClick={() => void showFork(() => forkedReplay)}>
              Step through the fork
            </Button>
          )}
          <Button type="submit" variant="primary" icon={GitFork}>
            Run the fork
          </Button>
        </>
      }
    >
      <div className="row wrap">
        <SegmentedControl
          label="The Call"
          value={resultType}
          options={["Succeeds", "Fails"]}
          onChange={withResultReset(setResultType)}
        />
        {hasCodeChanged && (
          <Checkbox
            label="Use the current code"
            checked={shouldUseCurrentCode}
            onChange={withResultReset(setShouldUseCurrentCode)}
          />
        )}
      </div>
      <div className="fork-form">
        {resultType === "Succeeds" ? (
          <TypedForm
            key={resultType}
            fields={fields}
            value={outputValues}
            onChange={withResultReset(setOutputValues)}
          />
        ) : (
          <TypedForm
            key={resultType}
            fields={FAILURE_FIELDS}
            value={injectedError}
            onChange={withResultReset(setInjectedError)}
          />
        )}
      </div>
      {activeController && (
        <Progress label="Running the fork" onCancel={() => setActiveController(undefined)} />
      )}
      {result && result.outcome !== "ok" && <ProblemList problems={result.errors} />}
      {forkedReplay && (
        <Comparison
          originalRecord={run.record}
          otherRecord={forkedReplay.record}
          otherTitle="In the fork"
        />
      )}
    </Dialog>
  );
}
