import {
  listChangedProps,
  fixed,
  getOwnProperty,
  formatValueForError,
  type ActRecord,
  type Call,
  type Definitions,
  type Edit,
  type EditSet,
  type Row,
} from "../../kernel-sim";
import { formatCount, colorizeOutcome, escapeControlCharacters, type TerminalStyle } from "./style";

/** Applies to edits and to Calls. `--json` prints all of them. */
const MAX_DISPLAYED_ITEMS = 200;

/** Formats a record for display: logs, diff, Calls and a summary line. */
export function formatRecord(
  record: ActRecord,
  style: TerminalStyle,
  definitions?: Definitions,
): string[] {
  const { logs, edits, calls } = record;
  return [
    ...logs.map(({ level, text }) => `${style.dim(`${level}:`)} ${escapeControlCharacters(text)}`),
    ...formatEdits(edits, style, definitions),
    ...formatTruncatedList(calls, "Call", style, (call) => [formatCall(call, style)]),
    formatSummary(record, style),
  ];
}

export function formatEdits(
  edits: EditSet,
  style: TerminalStyle,
  definitions?: Definitions,
  maxCount?: number,
): string[] {
  const formatItem = (edit: Edit): string[] => formatEdit(edit, style, definitions);
  return formatTruncatedList(edits, "edit", style, formatItem, maxCount);
}

function formatEdit(edit: Edit, style: TerminalStyle, definitions?: Definitions): string[] {
  const { kind, id, before, after } = edit;
  const [sign, colorize] =
    before === null ? ["+", style.green] : after === null ? ["-", style.red] : ["~", style.yellow];
  const props = listChangedProps(edit);
  const propColumnWidth = Math.max(0, ...props.map((prop) => prop.length));
  const formatProp = (row: Row, prop: string): string => {
    const [value, type] = [
      getOwnProperty(row, prop),
      definitions?.kinds.get(kind)?.props.get(prop),
    ];
    return type?.type === "decimal" && typeof value === "number"
      ? fixed(value, type.scale)
      : escapeControlCharacters(formatValueForError(value, 120));
  };
  return [
    colorize(`${sign} ${escapeControlCharacters(`${kind} ${id}`)}`),
    ...props.map((prop) => {
      const values = [
        before && style.red(formatProp(before, prop)),
        after && style.green(formatProp(after, prop)),
      ];
      return `    ${escapeControlCharacters(prop).padEnd(propColumnWidth)}  ${values.filter((text) => text !== null).join(" → ")}`;
    }),
  ];
}

function formatCall(
  { op, input, output, error, mode, status, reused, attempts }: Call,
  style: TerminalStyle,
): string {
  const resultText = error
    ? style.red(escapeControlCharacters(`${error.status} ${error.message}`))
    : output === undefined
      ? style.yellow(status ?? "not sent")
      : escapeControlCharacters(formatValueForError(output, 120));
  const notes = [
    mode,
    reused && `reused from ${reused}`,
    attempts?.length && formatCount(attempts.length + 1, "attempt"),
  ];
  const inputText = escapeControlCharacters(formatValueForError(input, 120));
  return `${style.cyan(`⇢ ${escapeControlCharacters(op)}`)} ${inputText} → ${resultText} ${style.dim(escapeControlCharacters(`(${notes.filter(Boolean).join(", ")})`))}`;
}

function formatSummary(
  { outcome, edits, calls, applied, id, snapshot, redacted }: ActRecord,
  style: TerminalStyle,
): string {
  return [
    colorizeOutcome(outcome, style),
    formatCount(edits.length, "edit"),
    redacted?.edits && `${redacted.edits} more redacted`,
    formatCount(calls.length, "Call"),
    applied ? `applied as ${escapeControlCharacters(id)}` : "not applied",
    applied && snapshot && `snapshot ${escapeControlCharacters(snapshot)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Formats the first `maxCount` items, and counts the rest. */
export function formatTruncatedList<T>(
  items: readonly T[],
  noun: string,
  style: TerminalStyle,
  formatItem: (item: T) => string[],
  maxCount = MAX_DISPLAYED_ITEMS,
): string[] {
  const omittedCount = items.length - maxCount;
  const overflowLines =
    omittedCount > 0
      ? [style.dim(`… and ${formatCount(omittedCount, `more ${noun}`)}; --json prints them all`)]
      : [];
  return [...items.slice(0, maxCount).flatMap(formatItem), ...overflowLines];
}
