import { CornerDownRight } from "lucide-react";
import { Popover } from "radix-ui";
import {
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactNode,
} from "react";
import {
  compileExpression,
  completeExpression,
  describeValueType,
  type ExpressionCompletion,
  type ExpressionCompletionList,
  type Json,
  type Problem,
  type ExpressionScope,
  type ValueType,
} from "../../../kernel-sim";
import { Field, JsonView, useFieldControl } from "../../components";
import { HighlightedCode, ProblemUnderline } from "./highlighted-code";
import { CompletionList } from "./completion-list";
import { DataPicker } from "./scope/data-picker";

const MAX_COMPLETIONS = 60;

interface ExpressionInputProps {
  /** The expression's text. */
  readonly value: string;
  readonly onChange: (text: string) => void;
  readonly scope: ExpressionScope;
  readonly expected?: ValueType;
  /** The accessible name, for use outside a `Field`. */
  readonly label?: string;
  readonly placeholder?: string;
  readonly autoFocus?: boolean;
  /** Called on Enter. Shift+Enter inserts a line break. */
  readonly onSubmit?: () => void;
}

interface ExpressionFieldProps extends ExpressionInputProps {
  readonly label: string;
  readonly hint?: ReactNode;
  /** Replaces the expression's type at the end of the label row. */
  readonly aside?: ReactNode;
  /** Displayed if the expression itself has no problem. */
  readonly error?: string;
  /** The expression's value in the last run. */
  readonly lastValue?: Json;
}

export const formatProblemText = ({ message, fix }: Problem): string =>
  [message, fix].join(" ").trim();

function useExpressionCheck({ value, scope, expected }: ExpressionInputProps): {
  type?: ValueType;
  problem?: Problem;
} {
  return useMemo(() => {
    if (value.trim() === "") return {};
    const { type, problems } = compileExpression({ text: value }, scope, expected);
    return problems[0] ? { problem: problems[0] } : { type };
  }, [value, scope, expected]);
}

/** A labelled `ExpressionInput` that displays the inferred type, first problem and `lastValue`. */
export function ExpressionField(props: ExpressionFieldProps): ReactNode {
  const { label, hint, aside, error, lastValue, ...inputProps } = props;
  const { type, problem } = useExpressionCheck(inputProps);
  return (
    <Field
      label={label}
      hint={hint}
      aside={aside ?? (type && describeValueType(type))}
      error={problem ? formatProblemText(problem) : error}
    >
      <ExpressionInput {...inputProps} />
      {lastValue !== undefined && !problem && (
        <div className="expression-last" title="Value in the last run">
          <CornerDownRight />
          <JsonView value={lastValue} expandedDepth={0} />
        </div>
      )}
    </Field>
  );
}

/** An expression input with syntax highlighting, completion, error underline and a data picker. */
export function ExpressionInput(props: ExpressionInputProps): ReactNode {
  const { value, onChange, scope, expected, label, placeholder, autoFocus, onSubmit } = props;
  const { problem } = useExpressionCheck(props);
  const control = useFieldControl();
  const listId = useId();
  const textareaRef = useRef<HTMLTextAreaElement>(null);
  const pendingCaretOffset = useRef<number>(undefined);
  const [completions, setCompletions] = useState<
    ExpressionCompletionList & { activeIndex: number }
  >();

  useLayoutEffect(() => {
    if (pendingCaretOffset.current !== undefined)
      textareaRef.current?.setSelectionRange(
        pendingCaretOffset.current,
        pendingCaretOffset.current,
      );
    pendingCaretOffset.current = undefined;
  }, [value]);

  function updateCompletions(text: string, offset: number, isExplicit = false): void {
    const { items, start, end } = completeExpression(text, offset, scope);
    const isTriggered = isExplicit || /[\w.]/.test(text.charAt(offset - 1));
    const isComplete = !isExplicit && items.some((item) => item.insert === text.slice(start, end));
    const visibleItems = isTriggered && !isComplete ? items.slice(0, MAX_COMPLETIONS) : [];
    setCompletions(
      visibleItems.length > 0 ? { items: visibleItems, start, end, activeIndex: 0 } : undefined,
    );
  }

  function replaceRange(startOffset: number, endOffset: number, insertText: string): void {
    pendingCaretOffset.current = startOffset + insertText.length;
    onChange(value.slice(0, startOffset) + insertText + value.slice(endOffset));
    setCompletions(undefined);
  }

  const acceptCompletion = (item: ExpressionCompletion): void =>
    completions && replaceRange(completions.start, completions.end, item.insert);

  function handleKeyDown({
    key,
    ctrlKey,
    metaKey,
    shiftKey,
    currentTarget,
  }: KeyboardEvent<HTMLTextAreaElement>): boolean {
    const isUnmodified = !ctrlKey && !metaKey && !shiftKey;
    const activeItem = completions?.items[completions.activeIndex];
    if (key === " " && ctrlKey) updateCompletions(value, currentTarget.selectionStart, true);
    else if (completions && (key === "ArrowDown" || key === "ArrowUp")) {
      const itemCount = completions.items.length;
      setCompletions({
        ...completions,
        activeIndex:
          (completions.activeIndex + (key === "ArrowUp" ? itemCount - 1 : 1)) % itemCount,
      });
    } else if (completions && key === "Escape") setCompletions(undefined);
    else if (activeItem && isUnmodified && (key === "Enter" || key === "Tab"))
      acceptCompletion(activeItem);
    else if (isUnmodified && key === "Enter") onSubmit?.();
    else {
      if (/^(Arrow|Home|End|Enter)/.test(key)) setCompletions(undefined);
      return false;
    }
    return true;
  }

  return (
    <Popover.Root open={completions !== undefined} onOpenChange={() => setCompletions(undefined)}>
      <Popover.Anchor className="control expression">
        <div className="expression-layers mono">
          <div aria-hidden>
            <HighlightedCode text={`${value}\n`} />
          </div>
          {problem && !completions && (
            <div aria-hidden className="expression-underline">
              <ProblemUnderline text={value} problem={problem} />
            </div>
          )}
          <textarea
            ref={textareaRef}
            rows={1}
            value={value}
            placeholder={placeholder}
            autoFocus={autoFocus}
            spellCheck={false}
            autoCapitalize="off"
            autoCorrect="off"
            aria-label={label}
            aria-autocomplete="list"
            aria-controls={completions && listId}
            aria-activedescendant={completions && `${listId}-${completions.activeIndex}`}
            {...control}
            aria-invalid={problem !== undefined || control["aria-invalid"]}
            onChange={({ target, nativeEvent }) => {
              onChange(target.value);
              const isTyped = /^(insertText|deleteContentBackward)$/.test(
                (nativeEvent as InputEvent).inputType,
              );
              if (isTyped) updateCompletions(target.value, target.selectionStart);
              else setCompletions(undefined);
            }}
            onKeyDown={(event) => {
              if (event.nativeEvent.isComposing || !handleKeyDown(event)) return;
              event.preventDefault();
              event.stopPropagation();
            }}
            onBlur={() => setCompletions(undefined)}
          />
        </div>
        <DataPicker
          scope={scope}
          expected={expected}
          expression={value}
          returnFocusRef={textareaRef}
          onRound={(scale) => replaceRange(0, value.length, `round(${value.trim()}, ${scale})`)}
          onPick={(text) => {
            const { selectionStart: startOffset = 0, selectionEnd: endOffset = 0 } =
              textareaRef.current ?? {};
            const isCaretAtStart = startOffset === 0 && endOffset === 0;
            const followsOperand = /[\w)\]'"]$/.test(value) && !text.startsWith(" ");
            if (startOffset !== endOffset) replaceRange(startOffset, endOffset, text);
            else if (followsOperand && (isCaretAtStart || startOffset === value.length))
              replaceRange(0, value.length, text);
            else if (isCaretAtStart) replaceRange(value.length, value.length, text);
            else replaceRange(startOffset, endOffset, text);
          }}
        />
      </Popover.Anchor>
      {completions && (
        <CompletionList
          id={listId}
          items={completions.items}
          activeIndex={completions.activeIndex}
          onPick={acceptCompletion}
        />
      )}
    </Popover.Root>
  );
}
