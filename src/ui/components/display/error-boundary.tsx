import { Bug } from "lucide-react";
import { Component, Suspense, useEffect, type ReactNode } from "react";
import { formatErrorMessage, showToast, useRingside } from "../../store";
import { Button } from "../controls/button";
import { EmptyState, Progress } from "./notice";

interface ErrorBoundaryProps {
  /** The name of the content, used in the error message. */
  readonly name: string;
  /**
   * For content with no layout area of its own: there is no loading indicator, and an error is
   * shown as a toast.
   */
  readonly quiet?: boolean;
  readonly onError?: () => void;
  readonly children: ReactNode;
}

/**
 * A Suspense and error boundary: waits for lazy content, and stops its errors from unmounting the
 * rest of the page.
 */
export class ErrorBoundary extends Component<ErrorBoundaryProps, { error?: string }> {
  override state: { error?: string } = {};

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: formatErrorMessage(error) };
  }

  override componentDidCatch(error: unknown): void {
    const { name, quiet, onError } = this.props;
    if (quiet)
      showToast({
        text: `${name} ran into an error: ${formatErrorMessage(error)}`,
        tone: "danger",
      });
    onError?.();
  }

  override render(): ReactNode {
    const { name, quiet, children } = this.props;
    const { error } = this.state;
    if (error === undefined) {
      return <Suspense fallback={!quiet && <Progress label="Loading" />}>{children}</Suspense>;
    }
    return !quiet && <AutoRetryFallback name={name} error={error} onRetry={this.#handleRetry} />;
  }

  readonly #handleRetry = (): void => this.setState({ error: undefined });
}

interface ErrorFallbackProps {
  readonly name: string;
  readonly error: string;
  readonly onRetry?: () => void;
}

/**
 * Calls `onRetry` when the store's `revision` or `run` changes, since either may have caused the
 * error.
 */
function AutoRetryFallback(props: Required<ErrorFallbackProps>): ReactNode {
  const { onRetry } = props;
  useEffect(
    () =>
      useRingside.subscribe((state, previousState) => {
        if (state.revision !== previousState.revision || state.run !== previousState.run) onRetry();
      }),
    [onRetry],
  );
  return <ErrorFallback {...props} />;
}

/** Rendered instead of a part of the page that threw an error. */
export function ErrorFallback({ name, error, onRetry }: ErrorFallbackProps): ReactNode {
  const actions = (
    <>
      {onRetry && <Button onClick={onRetry}>Try again</Button>}
      <Button onClick={() => location.reload()}>Reload the page</Button>
    </>
  );
  return (
    <EmptyState icon={Bug} title={`${name} ran into an error`} action={actions}>
      Your work is saved. <code>{error}</code>
    </EmptyState>
  );
}
