import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import {
  getOwnProperty,
  isJsonEqual,
  type Edit,
  type Json,
  type Kind,
  type Row,
} from "../../../kernel-sim";
import { getMemberType } from "../../../workspace/export";
import { ValueInput } from "../../components";
import { CellValue, ChangedValue } from "../grid/cell-value";
import { stageEdit } from "./staged-edits";

export function isEditable(kind: Kind, prop: string): boolean {
  return kind.props.has(prop) && !kind.keyProps.includes(prop);
}

interface PropValueProps {
  readonly kind: Kind;
  readonly row: Row;
  readonly prop: string;
  /** The pending edit of this object. */
  readonly edit?: Edit;
  readonly isExpanded?: boolean;
}

/** One prop of an object, with its pending change if it has one. */
export function PropValue({ kind, row, prop, edit, isExpanded }: PropValueProps): ReactNode {
  const type = getMemberType(kind, prop);
  const [oldValue, newValue] = [edit?.before, edit?.after].map((objectState) =>
    objectState ? getOwnProperty(objectState, prop) : undefined,
  );
  if (oldValue !== undefined && newValue !== undefined && !isJsonEqual(oldValue, newValue)) {
    return <ChangedValue before={oldValue} after={newValue} type={type} />;
  }
  return (
    <CellValue
      value={newValue === undefined ? getOwnProperty(row, prop) : newValue}
      type={type}
      isExpanded={isExpanded}
    />
  );
}

/** Edits one prop. Enter or blur previews the change as an Act; Escape discards it. */
export function PropEditor({
  kind,
  row,
  prop,
  edit,
  onDone,
}: PropValueProps & { onDone: () => void }): ReactNode {
  const type = kind.props.get(prop) ?? { type: "json" };
  const initialValue = getOwnProperty({ ...row, ...edit?.after }, prop) ?? null;
  const [value, setValue] = useState<Json | undefined>(initialValue);
  const containerRef = useRef<HTMLDivElement>(null);
  const isDoneRef = useRef(false);
  useEffect(() => {
    const inputElement =
      containerRef.current?.querySelector<HTMLElement>("input, select, textarea");
    inputElement?.focus();
    if (inputElement instanceof HTMLInputElement) inputElement.select();
  }, []);

  const finishEditing = (shouldSave: boolean): void => {
    if (isDoneRef.current) return;
    isDoneRef.current = true;
    const emptyValue = type.optional
      ? null
      : (type.default ?? (type.type === "string" ? "" : null));
    const nextValue = value === undefined ? emptyValue : value;
    if (shouldSave && !isJsonEqual(nextValue, initialValue))
      void stageEdit(kind.name, "update", { id: row.id, [prop]: nextValue });
    onDone();
  };
  const handleKeyDown = (event: KeyboardEvent): void => {
    // A picker calls `preventDefault` on the Enter that selects a suggestion.
    const isEnter = event.key === "Enter" && !event.shiftKey && !event.defaultPrevented;
    if (!isEnter && event.key !== "Escape") return;
    event.preventDefault();
    const focusTarget = containerRef.current?.parentElement?.closest<HTMLElement>("[tabindex]");
    finishEditing(isEnter);
    focusTarget?.focus();
  };
  return (
    <div
      ref={containerRef}
      className="cell-editor"
      onKeyDown={handleKeyDown}
      onBlur={({ relatedTarget }) => relatedTarget?.closest(".picker-list") || finishEditing(true)}
    >
      <ValueInput type={type} value={value} onChange={setValue} label={`New ${prop}`} />
    </div>
  );
}
