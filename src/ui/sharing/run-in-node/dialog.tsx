import { Play } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { assertNoSecrets } from "../../../workspace/sharing";
import { getEnteredSecrets } from "../../drivers";
import type { DialogProps } from "../../feature";
import { Banner, Dialog, pluralize, Progress } from "../../components";
import { formatErrorMessage, getState } from "../../store";
import { runTestsInNode } from "./container";
import "../sharing.css";

const MAX_OUTPUT_LENGTH = 200_000;

export default function RunInNodeDialog({ onClose }: DialogProps): ReactNode {
  const [activeController, setActiveController] = useState<AbortController>();
  const [output, setOutput] = useState("");
  const [resultBanner, setResultBanner] = useState<{ tone: "success" | "danger"; text: string }>();
  useEffect(() => () => activeController?.abort(), [activeController]);
  const { files, workspace } = getState();

  const startRun = async (): Promise<void> => {
    const controller = new AbortController();
    setActiveController(controller);
    setOutput("");
    setResultBanner(undefined);
    try {
      assertNoSecrets({ files }, getEnteredSecrets());
      const appendOutput = (text: string): void =>
        setOutput((previousOutput) => (previousOutput + text).slice(-MAX_OUTPUT_LENGTH));
      const exitCode = await runTestsInNode({
        files,
        untrusted: workspace.untrusted,
        signal: controller.signal,
        onOutput: appendOutput,
      });
      setResultBanner(
        exitCode === 0
          ? { tone: "success", text: "The tests pass in Node." }
          : { tone: "danger", text: `The process exited with code ${exitCode}.` },
      );
    } catch (error) {
      if (!controller.signal.aborted)
        setResultBanner({ tone: "danger", text: formatErrorMessage(error) });
    }
    setActiveController(undefined);
  };

  return (
    <Dialog
      title="Run in Node"
      size="large"
      description="Runs this workspace's tests with the command line, to show that the logic does not need this page."
      onClose={onClose}
      onSubmit={() => void startRun()}
      submit={{
        label: "Send to StackBlitz and run",
        icon: Play,
        disabled: !crossOriginIsolated || activeController !== undefined,
      }}
    >
      <p>
        This loads WebContainer, a hosted service, from <strong>stackblitz.com</strong> under that
        company's terms, and sends it this workspace's {pluralize(files.size, "file")}, data
        included. No secret and no history is sent, and nothing at all until you press the button.
      </p>
      {!crossOriginIsolated && (
        <Banner tone="warning">
          It cannot run here, as this site is not cross-origin isolated. The site must send{" "}
          <code>Cross-Origin-Opener-Policy: same-origin</code> and{" "}
          <code>Cross-Origin-Embedder-Policy: require-corp</code>, as <code>ringside open</code>{" "}
          does.
        </Banner>
      )}
      {activeController && <Progress label={output ? "Running" : "Starting Node"} />}
      {output && (
        <pre className="node-terminal card" role="log" aria-label="Terminal" tabIndex={0}>
          {output}
        </pre>
      )}
      {resultBanner && <Banner tone={resultBanner.tone}>{resultBanner.text}</Banner>}
    </Dialog>
  );
}
