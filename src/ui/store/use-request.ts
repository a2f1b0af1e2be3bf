import { useEffect, useEffectEvent, useState } from "react";
import type { RequestOptions, Session } from "../../host";
import { Halt, type Problem } from "../../kernel-sim";
import { useRingside } from "./state";
import { formatErrorMessage } from "./toasts";

export interface RequestState<T> {
  /** The last result, which is retained while the next request is pending. */
  readonly value?: T;
  readonly problems?: readonly Problem[];
  readonly loading: boolean;
}

/**
 * Calls `sendRequest` as the selected principal, and repeats it when `key`, the principal or the
 * revision changes. `key` must encode every other value that `sendRequest` depends on.
 */
export function useRequest<T>(
  key: string,
  sendRequest: (session: Session, options: RequestOptions) => Promise<T>,
): RequestState<T> {
  const session = useRingside((state) => state.session);
  const principal = useRingside((state) => state.principal);
  const revision = useRingside((state) => state.revision);
  const requestKey = JSON.stringify([key, principal, revision]);
  const [response, setResponse] = useState<
    Omit<RequestState<T>, "loading"> & { requestKey?: string; principal?: string }
  >({});
  const startRequest = useEffectEvent((signal: AbortSignal) =>
    sendRequest(session, { principal, signal }),
  );

  useEffect(() => {
    const controller = new AbortController();
    const storeResult = (result: Omit<RequestState<T>, "loading">): void => {
      if (!controller.signal.aborted) setResponse({ ...result, requestKey, principal });
    };
    startRequest(controller.signal).then(
      (value) => storeResult({ value }),
      (error) =>
        storeResult({
          problems:
            error instanceof Halt
              ? error.problems
              : [{ code: "internal-error", message: formatErrorMessage(error) }],
        }),
    );
    return () => controller.abort();
  }, [requestKey, principal]);

  if (response.principal !== principal) return { loading: true };
  return {
    value: response.value,
    problems: response.problems,
    loading: response.requestKey !== requestKey,
  };
}
