import { useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { useStore } from "zustand";
import { isUnfinished } from "../../host/shell";
import type { ShellController } from "./shell-controller";

const MAX_VISIBLE_LINES = 8;

interface PromptBoxProps {
  readonly controller: ShellController;
  readonly principal: string;
  /** Buttons displayed after the input. */
  readonly children: ReactNode;
}

/** The input for shell blocks, with terminal key bindings for Enter, Tab and the arrow keys. */
export function PromptBox({ controller, principal, children }: PromptBoxProps): ReactNode {
  const draft = useStore(controller.store, (state) => state.draft);
  const [completions, setCompletions] = useState<{ prefix: string; names: readonly string[] }>();
  const textareaRef = useRef<HTMLTextAreaElement>(null);
  /**
   * The `offset` from the end of the history, and the draft from before history navigation began.
   */
  const historyCursorRef = useRef({ offset: 0, savedDraft: "" });

  const insertCompletion = (name: string, prefix: string): void => {
    const input = textareaRef.current;
    if (input === null) return;
    input.focus();
    input.setRangeText(name, input.selectionStart - prefix.length, input.selectionStart, "end");
    controller.setDraft(input.value);
    setCompletions(undefined);
  };

  const completeInput = async (textBefore: string): Promise<void> => {
    const result = await controller.getCompletions(textBefore);
    if (result === undefined || textareaRef.current?.value !== draft) return;
    const commonPrefix = getCommonPrefix(result.names) || result.typed;
    insertCompletion(commonPrefix, result.typed);
    if (result.names.length > 1) setCompletions({ prefix: commonPrefix, names: result.names });
  };

  const recallHistory = (offsetDelta: number): void => {
    const { history } = controller.store.getState();
    const { offset, savedDraft } = historyCursorRef.current;
    const nextCursor = {
      offset: Math.max(0, Math.min(history.length, offset + offsetDelta)),
      savedDraft: offset === 0 ? draft : savedDraft,
    };
    historyCursorRef.current = nextCursor;
    controller.setDraft(history[history.length - nextCursor.offset] ?? nextCursor.savedDraft);
  };

  /** Returns the handler for a key, or `undefined` to leave the key to the browser. */
  const getKeyHandler = ({
    key,
    shiftKey,
    currentTarget,
  }: KeyboardEvent<HTMLTextAreaElement>): (() => unknown) | undefined => {
    const [textBefore, textAfter] = [
      draft.slice(0, currentTarget.selectionStart),
      draft.slice(currentTarget.selectionEnd),
    ];
    if (shiftKey) return undefined;
    if (key === "Enter" && !isUnfinished(draft)) {
      historyCursorRef.current.offset = 0;
      return () => controller.submitDraft();
    }
    // If there is nothing to complete, or completions are displayed, Tab moves the focus as usual.
    if (key === "Tab" && /[\w$.:"]$/.test(textBefore) && completions === undefined)
      return () => completeInput(textBefore);
    if (key === "ArrowUp" && !textBefore.includes("\n")) return () => recallHistory(1);
    if (key === "ArrowDown" && !textAfter.includes("\n")) return () => recallHistory(-1);
    return key === "Escape" ? () => controller.stop() : undefined;
  };

  const handleKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    const keyHandler = event.nativeEvent.isComposing ? undefined : getKeyHandler(event);
    if (keyHandler === undefined) return;
    event.preventDefault();
    setCompletions(undefined);
    void keyHandler();
  };

  return (
    <div className="shell-prompt">
      <span className="mono shell-sign">{principal}&gt;</span>
      <textarea
        ref={textareaRef}
        className="mono grow"
        aria-label="Block"
        placeholder="TypeScript, or :help"
        rows={Math.min(MAX_VISIBLE_LINES, draft.split("\n").length)}
        spellCheck={false}
        autoCapitalize="off"
        autoCorrect="off"
        value={draft}
        onKeyDown={handleKeyDown}
        onChange={({ target }) => {
          controller.setDraft(target.value);
          setCompletions(undefined);
        }}
      />
      {completions && (
        <div className="shell-completions" role="group" aria-label="Completions">
          {completions.names.map((name) => (
            <button
              key={name}
              type="button"
              className="mono"
              onClick={() => insertCompletion(name, completions.prefix)}
            >
              {name}
            </button>
          ))}
        </div>
      )}
      {children}
    </div>
  );
}

function getCommonPrefix([firstName = "", ...otherNames]: readonly string[]): string {
  let prefixLength = firstName.length;
  while (!otherNames.every((name) => name.startsWith(firstName.slice(0, prefixLength))))
    prefixLength--;
  return firstName.slice(0, prefixLength);
}
