import { Popover } from "radix-ui";
import { useEffect, useMemo, useState, type ReactNode } from "react";
import type { DialogProps } from "../feature";
import { Button, PHONE_MEDIA_QUERY, useMediaQuery } from "../components";
import { canMakeLiveCall } from "../run";
import {
  setPanelCollapsed,
  getState,
  startPreview,
  safeLocalStorage,
  setState,
  showPane,
  type PageState,
} from "../store";
import "./help.css";
import { TOUR_SEEN_KEY } from "./tour-button";

interface TourStep {
  /** The `data-tour` attribute of the element to highlight. */
  readonly target: string;
  readonly screen: PageState["screen"];
  readonly side: "left" | "right" | "top" | "bottom";
  /** Displays the content that `text` describes. */
  readonly prepareView?: () => void;
  readonly title: string;
  readonly text: string;
}

/** Skips the preview in an untrusted workspace, or if the Action can make a live Call. */
function previewIfSafe(): void {
  const state = getState();
  const { run, pendingOperation, action, workspace } = state;
  if (!run && !pendingOperation && action && !workspace.untrusted && !canMakeLiveCall(state))
    void startPreview();
}

const TOUR_STEPS: readonly TourStep[] = [
  {
    target: "request",
    screen: "run",
    side: "left",
    title: "Preview an Action",
    text: "Choose an Action, fill in its input and press Preview. It runs in a sandbox, and nothing is stored.",
  },
  {
    target: "result",
    screen: "run",
    side: "left",
    prepareView: previewIfSafe,
    title: "Read the diff",
    text: "The diff shows every object that would change, before and after, and each external Call. Apply commits exactly this.",
  },
  {
    target: "panes",
    screen: "panes",
    side: "top",
    prepareView: () => showPane("Timeline"),
    title: "Step through it",
    text: "The Timeline steps through a run, forward and back. History replays any applied Act.",
  },
  {
    target: "editor",
    screen: "editor",
    side: "bottom",
    title: "Change a line",
    text: "Code can use only the capabilities listed above it. Remove one, and the code no longer compiles.",
  },
  {
    target: "explorer",
    screen: "explorer",
    side: "right",
    prepareView: () => setPanelCollapsed("explorer", false),
    title: "Add your own",
    text: "+ adds a Function, a recipe or a kind, and a dropped spreadsheet becomes a table. Edits are saved automatically.",
  },
];

/** Highlights one part of the page at a time, without blocking interaction. */
export default function Tour({ onClose }: DialogProps): ReactNode {
  const [index, setIndex] = useState(0);
  const isPhone = useMediaQuery(PHONE_MEDIA_QUERY);
  const { target, screen, side, prepareView, title, text } = TOUR_STEPS[index]!;
  const isLast = index === TOUR_STEPS.length - 1;
  const anchor = useMemo(() => {
    const findTargetElement = (): Element =>
      document.querySelector(isPhone ? ".screens" : `[data-tour="${target}"]`) ??
      document.querySelector(".header")!;
    return {
      current: { getBoundingClientRect: () => findTargetElement().getBoundingClientRect() },
    };
  }, [target, isPhone]);

  useEffect(() => {
    safeLocalStorage.setItem(TOUR_SEEN_KEY, "yes");
    prepareView?.();
    setState({ screen });
    const targetElement = document.querySelector(`[data-tour="${target}"]`);
    targetElement?.classList.add("tour-highlight");
    return () => targetElement?.classList.remove("tour-highlight");
  }, [target, screen, prepareView]);

  return (
    <Popover.Root key={index} open>
      <Popover.Anchor virtualRef={anchor} />
      <Popover.Portal>
        <Popover.Content
          className="floating popover tour stack"
          aria-label="Tour"
          side={isPhone ? "top" : side}
          sideOffset={12}
          collisionPadding={12}
          onEscapeKeyDown={onClose}
        >
          <div>
            <h2>{title}</h2>
            <p className="muted">{text}</p>
          </div>
          <div className="row tour-steps">
            <Button variant="primary" onClick={isLast ? onClose : () => setIndex(index + 1)}>
              {isLast ? "Done" : "Next"}
            </Button>
            {!isLast && (
              <Button variant="ghost" onClick={onClose}>
                Skip
              </Button>
            )}
            <span className="grow muted small numeric">
              {index + 1} of {TOUR_STEPS.length}
            </span>
          </div>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
