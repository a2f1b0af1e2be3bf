import { ArrowRight, ChevronDown, Wrench } from "lucide-react";
import { lazy, useState, type ReactNode } from "react";
import { describeType, type FunctionDefinition } from "../../kernel-sim";
import { getFunctionPath } from "../../workspace";
import { CodeEditor } from "../editor";
import { Badge, Banner, ErrorBoundary, Button } from "../components";
import { runWithErrorToast, findQuickFix, useRingside } from "../store";
import { FunctionCapabilities } from "./function-capabilities";
import "./declarations.css";

const FunctionSignatureForm = lazy(() => import("./function-signature-form"));

/** A Function's code editor, below its input, output and capabilities. */
export function FunctionEditor({ name }: { name: string }): ReactNode {
  const functionDefinition = useRingside((state) => state.definitions.functions.get(name));
  const [isEditing, setEditing] = useState(false);
  return (
    <div className="pane">
      {functionDefinition && (
        <div className="contract">
          <span className="caption">Input</span>
          <div className="row">
            <SignatureSummary fn={functionDefinition} />
            {functionDefinition.pure && <Badge tone="info">pure</Badge>}
            <Button
              variant="ghost"
              size="small"
              aria-expanded={isEditing}
              onClick={() => setEditing(!isEditing)}
            >
              Input and output
              <ChevronDown />
            </Button>
          </div>
          <span className="caption">Capabilities</span>
          <FunctionCapabilities fn={functionDefinition} />
        </div>
      )}
      {functionDefinition && isEditing && (
        <div className="contract-form">
          <ErrorBoundary name="The signature form">
            <FunctionSignatureForm name={name} />
          </ErrorBoundary>
        </div>
      )}
      <CodeEditor path={getFunctionPath(name)} />
      <MissingCapabilities file={getFunctionPath(name)} />
    </div>
  );
}

function SignatureSummary({ fn: { input, output } }: { fn: FunctionDefinition }): ReactNode {
  const inputDescriptions = [...input].map(([name, type]) => `${name}: ${describeType(type)}`);
  return (
    <span className="row grow mono">
      <span className="truncate">
        {inputDescriptions.join(", ") || <span className="muted">nothing</span>}
      </span>
      <ArrowRight className="muted" role="img" aria-hidden={false} aria-label="returns" />
      <span className="truncate">
        {output ? describeType(output) : <span className="muted">nothing</span>}
      </span>
    </span>
  );
}

/** Rendered below the editor, so that showing or hiding a banner does not shift the code. */
function MissingCapabilities({ file }: { file: string }): ReactNode {
  const problems = useRingside((state) => state.problems);
  const definitions = useRingside((state) => state.definitions);
  const problemsByCapability = new Map(
    problems
      .filter((problem) => problem.file === file)
      .map((problem) => [problem.capability, problem]),
  );
  return [...problemsByCapability.values()].map((problem) => {
    const fix = findQuickFix(problem, definitions);
    if (fix === undefined) return null;
    const fixButton = (
      <Button size="small" icon={Wrench} onClick={() => void runWithErrorToast(fix.run)}>
        {fix.title}
      </Button>
    );
    return (
      <Banner key={fix.title} tone="danger" actions={fixButton}>
        {problem.message}
      </Banner>
    );
  });
}
