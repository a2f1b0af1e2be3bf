import { CircleCheck, CircleX, Stethoscope } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import type { ProbeResult } from "../../host/doctor/browser";
import { createTypeChecker } from "../checker";
import { Banner, Button, pluralize, Progress } from "../components";
import { runWithErrorToast } from "../store";

export function Doctor(): ReactNode {
  const [probeResults, setFindings] = useState<readonly ProbeResult[]>([]);
  const [activeController, setActiveController] = useState<AbortController>();
  useEffect(() => () => activeController?.abort(), [activeController]);
  const runProbes = async (): Promise<void> => {
    const controller = new AbortController();
    const { signal } = controller;
    setFindings([]);
    setActiveController(controller);
    await runWithErrorToast(async () => {
      const { runDoctor } = await import("../../host/doctor/browser");
      const addFinding = (probeResult: ProbeResult): void => {
        if (!signal.aborted) setFindings((previousFindings) => [...previousFindings, probeResult]);
      };
      await runDoctor(createTypeChecker, addFinding, signal);
    });
    if (!signal.aborted) setActiveController(undefined);
  };
  const cancelProbes = (): void => {
    setActiveController(undefined);
    setFindings([]);
  };
  const isRunning = activeController !== undefined;
  const failedCount = probeResults.filter(({ passed }) => !passed).length;
  return (
    <>
      <div className="row">
        <p className="muted grow">
          Tests the sandbox, its limits and storage in this browser, on a temporary workspace.
        </p>
        <Button icon={Stethoscope} disabled={isRunning} onClick={() => void runProbes()}>
          Run the probes
        </Button>
      </div>
      {!isRunning && probeResults.length > 0 && (
        <Banner
          tone={failedCount ? "danger" : "success"}
          icon={failedCount ? CircleX : CircleCheck}
        >
          {failedCount
            ? `${pluralize(failedCount, "probe")} failed.`
            : `All ${probeResults.length} probes passed.`}
        </Banner>
      )}
      <ul>
        {probeResults.map(({ name, passed, message, milliseconds }) => {
          const Icon = passed ? CircleCheck : CircleX;
          return (
            <li
              key={name}
              className="settings-probe-result"
              data-tone={passed ? "success" : "danger"}
            >
              <Icon
                className="toned"
                role="img"
                aria-hidden={false}
                aria-label={passed ? "passed" : "failed"}
              />
              <span>{name}</span>
              <span className="muted small numeric">{Math.round(milliseconds)} ms</span>
              {message && <p className="muted small">{message}</p>}
            </li>
          );
        })}
      </ul>
      {isRunning && <Progress label="Probing" onCancel={cancelProbes} />}
    </>
  );
}
