import { Tooltip } from "radix-ui";
import { createElement, useEffect, type ReactNode } from "react";
import { tinykeys } from "tinykeys";
import { ErrorBoundary, ErrorFallback, Toasts } from "../components";
import {
  runWithErrorToast,
  closeDialog,
  formatErrorMessage,
  getState,
  useRingside,
} from "../store";
import { BANNERS, COMMANDS, DIALOGS } from "../features";
import "./layout.css";
import { Header } from "./header";
import { Layout } from "./layout";

export function App(): ReactNode {
  return (
    <Tooltip.Provider delayDuration={400}>
      <div className="pane">
        <ErrorBoundary name="Ringside">
          <Workbench />
        </ErrorBoundary>
      </div>
      <Toasts />
    </Tooltip.Provider>
  );
}

export function StartupError({ error }: { error: unknown }): ReactNode {
  return <ErrorFallback name="Ringside" error={formatErrorMessage(error)} />;
}

function Workbench(): ReactNode {
  const name = useRingside((state) => state.definitions.name);
  useEffect(bindShortcuts, []);
  useEffect(() => void (document.title = `${name} · Ringside`), [name]);
  return (
    <>
      <Header />
      {BANNERS.map((Banner, index) => (
        <ErrorBoundary key={index} name="A notice" quiet>
          <Banner />
        </ErrorBoundary>
      ))}
      <main className="grow">
        <Layout />
      </main>
      <ActiveDialog />
    </>
  );
}

function ActiveDialog(): ReactNode {
  const dialog = useRingside((state) => state.dialog);
  const dialogComponent = dialog && DIALOGS.get(dialog.name);
  if (dialogComponent === undefined || dialog === undefined) return null;
  // If this dialog has opened another one, `handleClose` must not close the new one.
  const handleClose = (): void => (getState().dialog === dialog ? closeDialog() : undefined);
  return (
    <ErrorBoundary key={dialog.name} name="The dialog" quiet onError={closeDialog}>
      {createElement(dialogComponent, { argument: dialog.argument, onClose: handleClose })}
    </ErrorBoundary>
  );
}

/**
 * Shortcuts are captured before an editor receives them, and are disabled while a dialog is open.
 */
function bindShortcuts(): () => void {
  const bindings = COMMANDS.flatMap(({ shortcut, isAvailable, run: runCommand }) => {
    const handleShortcut = (event: KeyboardEvent): void => {
      if (document.querySelector(".scrim") || isAvailable?.(getState()) === false) return;
      event.preventDefault();
      event.stopPropagation();
      void runWithErrorToast(runCommand);
    };
    return shortcut ? [[shortcut, handleShortcut] as const] : [];
  });
  return tinykeys(window, Object.fromEntries(bindings), { capture: true });
}
