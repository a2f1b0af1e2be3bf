import { useEffect, useEffectEvent, useRef, type ReactNode } from "react";
import type { CodeEditorProps } from "../code-editor-props";
import { mountEditor } from "./mount";

export default function MonacoEditor({ path, text, onCursorMove }: CodeEditorProps): ReactNode {
  const containerRef = useRef<HTMLDivElement>(null);
  const handleCursorMove = useEffectEvent((line: number) => onCursorMove?.(line));
  useEffect(
    () =>
      mountEditor(containerRef.current!, {
        path,
        text,
        onCursorMove: (line) => handleCursorMove(line),
      }),
    [path, text],
  );
  // Stop key events from reaching an adjacent canvas.
  return (
    <div
      ref={containerRef}
      className="code-mount nokey"
      onKeyDown={(event) => event.stopPropagation()}
    />
  );
}
