import { Check, Eraser, ListTree, Play, Square, SquareTerminal } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, type ReactNode } from "react";
import { useStore } from "zustand";
import { buildExportedDefinitions } from "../../host/shell";
import { OWNER_PRINCIPAL, type Definitions } from "../../kernel-sim";
import { Button, EmptyState, IconButton } from "../components";
import { useRingside } from "../store";
import { findPendingCommit } from "./pending-commit";
import { getShellController, type ShellController } from "./shell-controller";
import { TranscriptItemView } from "./transcript-item-view";
import { PromptBox } from "./prompt-box";
import "./shell.css";

export default function ShellPane(): ReactNode {
  const principal = useRingside((state) => state.principal);
  const controller = getShellController(principal);
  const items = useStore(controller.store, (state) => state.items);
  const isRunning = useStore(controller.store, (state) => state.abortController !== undefined);
  const transcriptRef = useRef<HTMLDivElement>(null);
  // Preload TypeScript while the first block is being typed.
  useEffect(() => void controller.getCompletions(""), [controller]);
  useLayoutEffect(() => scrollToLatest(transcriptRef.current), [items]);

  const pendingCommit = findPendingCommit(items);
  const commitButton = pendingCommit && (
    <Button
      size="small"
      variant="success"
      icon={Check}
      disabled={isRunning}
      onClick={() => void controller.commitEdits(pendingCommit.mockedDrivers)}
    >
      {pendingCommit.label}
    </Button>
  );
  return (
    <div className="pane shell">
      <div
        ref={transcriptRef}
        className="scroll shell-transcript"
        role="log"
        aria-label="Transcript"
        tabIndex={0}
      >
        {items.length === 0 && <EmptyTranscript controller={controller} principal={principal} />}
        {items.map((item) => (
          <TranscriptItemView
            key={item.key}
            item={item}
            commitButton={item === pendingCommit?.anchorItem ? commitButton : undefined}
          />
        ))}
      </div>
      <PromptBox key={principal} controller={controller} principal={principal}>
        {isRunning ? (
          <IconButton
            size="small"
            icon={Square}
            label="End the block"
            onClick={() => controller.stop()}
          />
        ) : (
          <IconButton
            size="small"
            icon={Play}
            label="Run the block"
            onClick={() => void controller.submitDraft()}
          />
        )}
        <IconButton
          size="small"
          icon={ListTree}
          label="List the commands"
          onClick={() => void controller.runScript(":commands")}
        />
        <IconButton
          size="small"
          icon={Eraser}
          label="Clear the transcript"
          onClick={() => controller.clearTranscript()}
        />
      </PromptBox>
    </div>
  );
}

/** Scrolls to the start of the last item, or to its end if it has buttons there. */
function scrollToLatest(transcriptElement: HTMLElement | null): void {
  const lastItem = transcriptElement?.lastElementChild;
  if (!transcriptElement || !(lastItem instanceof HTMLElement)) return;
  const hasButtons = lastItem.querySelector(".shell-footer button") !== null;
  transcriptElement.scrollTop = hasButtons ? transcriptElement.scrollHeight : lastItem.offsetTop;
}

function EmptyTranscript({
  controller,
  principal,
}: {
  controller: ShellController;
  principal: string;
}): ReactNode {
  const exampleBlock = useRingside((state) => buildExampleBlock(state.definitions, principal));
  const action = (
    <Button onClick={() => void controller.runScript(exampleBlock)}>
      Try <code>{exampleBlock}</code>
    </Button>
  );
  return (
    <EmptyState icon={SquareTerminal} title={`TypeScript, as ${principal}`} action={action}>
      Only what is exported to {principal} compiles. Edits wait for <code>:apply</code>.
    </EmptyState>
  );
}

function buildExampleBlock(definitions: Definitions, principal: string): string {
  if (principal !== OWNER_PRINCIPAL && !definitions.principals.has(principal)) return ":help";
  const { kinds, capabilities } = buildExportedDefinitions(definitions, principal);
  const kind = [...kinds.keys()].find((name) => capabilities.has(`${name}.read`));
  return kind === undefined ? ":commands" : `${kind}.list({ limit: 3 })`;
}
