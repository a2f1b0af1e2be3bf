import { ChevronRight } from "lucide-react";
import { useState, type KeyboardEvent, type ReactNode } from "react";
import {
  isList,
  isObject,
  getOwnProperty,
  formatValueForError,
  type Json,
  type ExpressionScope,
  type ValueType,
} from "../../../../kernel-sim";
import {
  getChildChoices,
  getRootChoices,
  describeChoiceType,
  searchChoices,
  isChoiceCompatible,
  type DataChoice,
} from "./data-choices";

/** The drag format that holds a choice's type tag. Its expression is set as `text/plain`. */
export const DATA_DRAG_MIME_TYPE = "application/x-ringside-data";

interface DataTreeProps {
  readonly scope: ExpressionScope;
  readonly search?: string;
  /** Choices incompatible with this type are dimmed; clicking such a list or object expands it. */
  readonly expected?: ValueType;
  /** The value of each name in the last run. */
  readonly values?: ReadonlyMap<string, Json>;
  /** If omitted, rows can only be dragged. */
  readonly onPick?: (choice: DataChoice) => void;
}

/** A tree of the data in `scope`. Its rows can be picked, or dragged to a field. */
export function DataTree(props: DataTreeProps): ReactNode {
  const { scope, search = "", values } = props;
  const choices = search.trim() === "" ? getRootChoices(scope) : searchChoices(scope, search);
  return (
    <ul className="data-tree" aria-label="Data in scope" onKeyDown={handleRowArrowKeys}>
      {choices.map((choice, index) => (
        <DataRow
          key={choice.expression}
          {...props}
          choice={choice}
          value={values?.get(choice.expression)}
          isFirst={index === 0}
        />
      ))}
    </ul>
  );
}

export function handleRowArrowKeys(event: KeyboardEvent<HTMLElement>): void {
  const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (direction === undefined) return;
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>(".data-name")];
  rows[rows.indexOf(event.target as HTMLElement) + direction]?.focus();
  event.preventDefault();
  event.stopPropagation();
}

function DataRow(
  props: DataTreeProps & { choice: DataChoice; value?: Json; isFirst?: boolean },
): ReactNode {
  const { scope, expected, onPick, choice, value, isFirst } = props;
  const [isOpen, setIsOpen] = useState(choice.expression === "input");
  const childChoices = getChildChoices(choice, scope);
  const isContainer = ["list", "props", "object"].includes(choice.type.type);
  const isCompatible = isChoiceCompatible(choice, expected);
  const valueSummary = isList(value)
    ? `[${value.length}]`
    : isObject(value) || value === undefined
      ? undefined
      : formatValueForError(value, 30);
  return (
    <li>
      <div className="data-row" data-compatible={isCompatible}>
        <button
          type="button"
          className="data-toggle"
          tabIndex={-1}
          disabled={childChoices.length === 0}
          aria-label={`Expand ${choice.expression}`}
          aria-expanded={isOpen}
          onClick={() => setIsOpen(!isOpen)}
        >
          <ChevronRight />
        </button>
        <div
          role="button"
          className="data-name"
          tabIndex={isFirst ? 0 : -1}
          aria-label={choice.expression}
          title={choice.expression}
          draggable
          onDragStart={({ dataTransfer }) => {
            dataTransfer.setData("text/plain", choice.expression);
            dataTransfer.setData(DATA_DRAG_MIME_TYPE, choice.type.type);
          }}
          onClick={() =>
            onPick && (isCompatible || !isContainer) ? onPick(choice) : setIsOpen(!isOpen)
          }
          onKeyDown={(event) => {
            if (event.key === "ArrowRight" || event.key === "ArrowLeft")
              setIsOpen(event.key === "ArrowRight");
            if (event.key !== "Enter" && event.key !== " ") return;
            event.preventDefault();
            event.currentTarget.click();
          }}
        >
          <span className={choice.isPreset ? "data-preset truncate" : "mono truncate"}>
            {choice.label}
          </span>
          <span className="data-detail truncate" data-value={valueSummary !== undefined}>
            {valueSummary ?? describeChoiceType(choice)}
          </span>
        </div>
      </div>
      {isOpen && childChoices.length > 0 && (
        <ul>
          {childChoices.map((child) => (
            <DataRow
              key={child.expression}
              {...props}
              isFirst={false}
              choice={child}
              value={
                isObject(value) && !child.isPreset ? getOwnProperty(value, child.label) : undefined
              }
            />
          ))}
        </ul>
      )}
    </li>
  );
}
