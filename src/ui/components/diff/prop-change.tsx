import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";
import { getOwnProperty, type Edit, type Json, type Type } from "../../../kernel-sim";
import { formatValue } from "../display/format";
import { splitAtChange } from "./text-change";

/**
 * In a longer value the changed part is highlighted. Above `MAX_EXPANDED_LENGTH`, the value is also
 * collapsed.
 */
const MAX_UNHIGHLIGHTED_LENGTH = 24;
const MAX_EXPANDED_LENGTH = 600;
const CONTEXT_LENGTH = 40;

/** One prop's old value beside its new one. */
export function PropChangeView(props: {
  edit: Edit;
  name: string;
  type: Type | undefined;
}): ReactNode {
  const {
    edit: { before, after },
    name,
    type,
  } = props;
  const [oldText, newText] = [before, after].map((row) =>
    formatPropValue(row && getOwnProperty(row, name), type),
  );
  return (
    <>
      {before && (
        <del>
          <DiffValue text={oldText} otherText={newText} />
        </del>
      )}
      {before && after && <ArrowRight role="img" aria-hidden={false} aria-label="becomes" />}
      {after && (
        <ins>
          <DiffValue text={newText} otherText={oldText} />
        </ins>
      )}
    </>
  );
}

function formatPropValue(value: Json | undefined, type: Type | undefined): string | undefined {
  if (value === null || value === undefined) return undefined;
  // Quote a string that would otherwise be invisible, or be mistaken for another value.
  const isAmbiguous =
    typeof value === "string" && (type?.type === "json" || /^(null)?$|^\s|\s$/.test(value));
  return isAmbiguous ? JSON.stringify(value) : formatValue(value, type);
}

function DiffValue({ text, otherText = "" }: { text?: string; otherText?: string }): ReactNode {
  if (text === undefined) return <i>null</i>;
  if (text.length <= MAX_UNHIGHLIGHTED_LENGTH) return text;
  const [prefix, changedText, suffix] = splitAtChange(text, otherText);
  const fullContent =
    changedText === text ? (
      text
    ) : (
      <>
        {prefix}
        <mark>{changedText}</mark>
        {suffix}
      </>
    );
  if (text.length <= MAX_EXPANDED_LENGTH) return fullContent;
  const startOffset = Math.max(0, prefix.length - CONTEXT_LENGTH);
  return (
    <details>
      <summary>
        {startOffset > 0 && "…"}
        {text.slice(startOffset, startOffset + MAX_EXPANDED_LENGTH / 4)}…
      </summary>
      {fullContent}
    </details>
  );
}
