import pLimit, { type LimitFunction } from "p-limit";
import {
  getOrInsertComputed,
  type CallResult,
  type CallFailure,
  type Driver,
  type HttpBinding,
  type JsonObject,
  type Limits,
  type Op,
} from "../../kernel-sim";
import { sleep, createStoppedError, raceWithAbort } from "../abort";
import { sendRequest, type FetchFunction, type HttpReply } from "./send-request";
import { buildOAuthClient, OAuthTokenCache } from "./oauth";
import { buildRequest, type LiveRequest } from "./request";
import { toCallResult, parseRetryAfter } from "./response";
import type { SecretStore } from "./secrets";

export interface HttpCall {
  readonly op: Op & { readonly http: HttpBinding };
  readonly oauth: Driver["oauth"];
  readonly input: JsonObject;
  readonly key?: string;
  readonly baseUrl?: string;
  readonly secrets: SecretStore;
  readonly limits: Limits;
  readonly signal?: AbortSignal;
}

/** A validated Call that is ready to send. */
export interface PreparedCall {
  readonly redactedRequest: LiveRequest;
  /** Sends the Call, with retries according to the op's `retry`. */
  send(): Promise<CallResult>;
}

/** High enough to hide latency, and low enough that a loop of Calls does not exhaust sockets. */
const DEFAULT_CONCURRENCY = 64;

/** The HTTP state of one session's drivers: OAuth tokens and per-op queues. */
export class HttpDrivers {
  readonly #fetch: FetchFunction;
  readonly #tokenCache: OAuthTokenCache;
  readonly #queues = new Map<string, LimitFunction>();

  constructor(fetch: FetchFunction) {
    this.#fetch = fetch;
    this.#tokenCache = new OAuthTokenCache(fetch);
  }

  /** Runs `task` once fewer than `op.concurrency` tasks are running, across all Acts. */
  async runWithConcurrencyLimit<T>(
    op: Op,
    task: () => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const { name, concurrency = DEFAULT_CONCURRENCY } = op;
    const enqueueTask = getOrInsertComputed(this.#queues, name, () => pLimit(concurrency));
    enqueueTask.concurrency = concurrency;
    let taskPromise: Promise<T> | undefined;
    const queuedPromise = enqueueTask(() =>
      signal?.aborted ? Promise.reject(createStoppedError()) : (taskPromise = task()),
    );
    // An abort cancels only the wait for a slot. A task that has started handles the abort itself.
    return raceWithAbort(queuedPromise, signal).catch(
      (error: unknown) => taskPromise ?? Promise.reject(error),
    );
  }

  /**
   * Builds the request without sending it.
   * @throws {Halt} If a secret is missing or the input cannot be sent.
   */
  prepareCall(call: HttpCall): PreparedCall {
    const { op, secrets, limits, signal } = call;
    const requestParts = { ...call, op: op.name, http: op.http, fields: op.input };
    const request = buildRequest(requestParts, secrets.resolveSecret);
    const client = call.oauth && buildOAuthClient(call.oauth, secrets, call.baseUrl);

    const sendOnce = async (rejectedToken?: string): Promise<HttpReply | CallFailure> => {
      if (client === undefined) return sendRequest(this.#fetch, request, limits, signal);
      const token = await raceWithAbort(
        this.#tokenCache.get(client, limits.callTime, rejectedToken),
        signal,
      );
      if (typeof token !== "string") return token;
      secrets.addMask("token", token);
      const reply = await sendRequest(this.#fetch, addBearerToken(request, token), limits, signal);
      return reply.status === 401 && rejectedToken === undefined ? sendOnce(token) : reply;
    };
    const redactedRequest = buildRequest(requestParts);
    return {
      redactedRequest: client ? addBearerToken(redactedRequest, "{secret.token}") : redactedRequest,
      send: () => sendWithRetries(call, sendOnce),
    };
  }
}

async function sendWithRetries(
  { op, secrets, limits, signal }: HttpCall,
  sendOnce: () => Promise<HttpReply | CallFailure>,
): Promise<CallResult> {
  const failedAttempts: (CallFailure & { waited: number })[] = [];
  for (;;) {
    const reply = await sendOnce();
    const callResult =
      "text" in reply
        ? toCallResult(op, reply, secrets)
        : { error: { ...reply, message: secrets.scrubText(reply.message) } };
    const { error } = callResult;
    const {
      on: retryStatuses = [],
      times: maxRetries = 0,
      delay: delaySeconds = 0,
    } = op.retry ?? {};
    const retryAfterSeconds = "text" in reply ? parseRetryAfter(reply.headers) : undefined;
    // If `Retry-After` exceeds the `callTime` limit, fail instead of waiting or retrying early.
    const isLastAttempt =
      failedAttempts.length >= maxRetries || (retryAfterSeconds ?? 0) > limits.callTime;
    if (error === undefined || !retryStatuses.includes(error.status) || isLastAttempt) {
      return failedAttempts.length > 0 ? { ...callResult, attempts: failedAttempts } : callResult;
    }
    const delayMs = Math.round((retryAfterSeconds ?? delaySeconds) * 1000);
    failedAttempts.push({ ...error, waited: delayMs });
    await sleep(delayMs, signal);
  }
}

function addBearerToken(request: LiveRequest, token: string): LiveRequest {
  const otherHeaders = request.headers.filter(([name]) => name.toLowerCase() !== "authorization");
  return { ...request, headers: [...otherHeaders, ["Authorization", `Bearer ${token}`]] };
}
