import type { ReactNode } from "react";
import type { Problem } from "../../../kernel-sim";

const TOKEN_PATTERN =
  /(?<text>'(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?)|(?<constant>\b(?:\d[\d.]*|true|false|null)\b)|(?<call>\b\w+(?=\())|(?<kind>(?<![\w.])[A-Z]\w*)/g;

/** Renders an expression with syntax highlighting. */
export function HighlightedCode({ text }: { text: string }): ReactNode {
  const tokenNodes: ReactNode[] = [];
  let offset = 0;
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKEN_PATTERN)) {
    const tokenType = Object.keys(groups).find((name) => groups[name] !== undefined);
    tokenNodes.push(
      text.slice(offset, index),
      <span key={index} data-token={tokenType}>
        {token}
      </span>,
    );
    offset = index + token.length;
  }
  return [...tokenNodes, text.slice(offset)];
}

/** An invisible overlay of `text` that draws a wavy underline at the location of `problem`. */
export function ProblemUnderline({ text, problem }: { text: string; problem: Problem }): ReactNode {
  const getOffset = (line = 1, column = 1): number =>
    text
      .split("\n", line - 1)
      .reduce((offset, lineText) => offset + lineText.length + 1, column - 1);
  const endOffset = Math.min(getOffset(problem.endLine, problem.endColumn), text.length);
  const startOffset = Math.max(0, Math.min(getOffset(problem.line, problem.column), endOffset - 1));
  return (
    <>
      {text.slice(0, startOffset)}
      <mark>{text.slice(startOffset, Math.max(endOffset, startOffset + 1))}</mark>
      {text.slice(Math.max(endOffset, startOffset + 1))}
    </>
  );
}
