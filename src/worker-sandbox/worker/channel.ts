import { expose, wrap, type Endpoint } from "comlink";
import { captureResult, unwrapResult, type Result } from "../../kernel-sim";
import type { HostDataSource } from "./evaluation-target";
import { joinMessage, splitMessage, type MessageSlice } from "./slices";

/**
 * A message from the host. `put` sends a slice ahead of a `request`; `take` fetches a slice of its
 * response.
 */
export type WorkerMessage =
  | { readonly put: MessageSlice }
  | { readonly request: readonly [method: string, ...parameters: unknown[]] }
  | { readonly take: true }
  /** Can arrive at any time, even between slices. */
  | { readonly abandon: number };

/** A `Halt` is returned as a `Result`, because class instances cannot be cloned across threads. */
export interface WorkerResponse {
  readonly first: Result<unknown>;
  readonly sliceCount: number;
}

/** Dispatches the host's messages to the methods of `service`. */
export function exposeService(service: { abandon(jobId: number): void }, endpoint: Endpoint): void {
  const incomingSlices: MessageSlice[] = [];
  let outgoingSlices: MessageSlice[] = [];

  async function handleMessage(
    message: WorkerMessage,
  ): Promise<WorkerResponse | MessageSlice | void> {
    if ("put" in message) return void incomingSlices.push(message.put);
    if ("take" in message) return outgoingSlices.shift();
    if ("abandon" in message) return service.abandon(message.abandon);
    const [method, ...parameters] = joinMessage(message.request, incomingSlices.splice(0));
    const result = await captureResult(() =>
      Reflect.apply(Reflect.get(service, method), service, parameters),
    );
    const { first, rest } = splitMessage(result);
    outgoingSlices = rest;
    return { first, sliceCount: rest.length };
  }
  expose(handleMessage, endpoint);
}

/** The host's side of `wrapDataSource`. A `Halt` is returned as a `Result`. */
export type DataSourceHandler = (
  method: keyof HostDataSource,
  parameters: unknown[],
) => Promise<Result<unknown>>;

export function wrapDataSource(endpoint: Endpoint): HostDataSource {
  const callHost = wrap<DataSourceHandler>(endpoint);
  return new Proxy({} as HostDataSource, {
    get:
      (_, method: keyof HostDataSource) =>
      async (...parameters: unknown[]) =>
        unwrapResult(await callHost(method, parameters)),
  });
}
