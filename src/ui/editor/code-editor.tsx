import { FileX } from "lucide-react";
import { lazy, Suspense, type ReactNode } from "react";
import { Button, EmptyState } from "../components";
import { waitForStartup, useRingside, writeFile } from "../store";
import type { CodeEditorProps } from "./code-editor-props";
import "./code-editor.css";

const MonacoEditor = lazy(() => waitForStartup().then(() => import("./monaco/monaco-editor")));

/** Edits one file. It fills its parent, and shows plain text until Monaco has loaded. */
export function CodeEditor(props: CodeEditorProps): ReactNode {
  const { path, text } = props;
  const fileExists = useRingside((state) => state.files.has(path));
  if (!fileExists && text === undefined) {
    const createButton = <Button onClick={() => writeFile(path, "")}>Create it</Button>;
    return <EmptyState icon={FileX} title={`${path} does not exist`} action={createButton} />;
  }
  return (
    <div className="code-editor">
      <Suspense fallback={<PlainTextFallback {...props} />}>
        <MonacoEditor key={path} {...props} />
      </Suspense>
    </div>
  );
}

const MAX_FALLBACK_LINES = 80;

function PlainTextFallback({ path, text }: CodeEditorProps): ReactNode {
  const source = useRingside((state) => text ?? state.files.get(path) ?? "");
  return (
    <pre className="code-plain" aria-busy>
      {source.split("\n", MAX_FALLBACK_LINES).map((line, index) => (
        <div key={index}>{line.slice(0, 400)}</div>
      ))}
    </pre>
  );
}
