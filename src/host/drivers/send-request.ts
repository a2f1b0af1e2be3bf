import { createLimitError, type CallFailure, type Limits } from "../../kernel-sim";
import { createStoppedError } from "../abort";
import type { LiveRequest } from "./request";

export type FetchFunction = (url: string, requestInit: RequestInit) => Promise<Response>;

export interface HttpReply {
  readonly status: number;
  readonly statusText: string;
  readonly headers: Headers;
  readonly text: string;
}

const CHARSET_PATTERN =
  /charset="?(iso-8859-(?:[1-8]|15)|windows-125[0-8]|latin1|utf-16(?:[bl]e)?|shift_jis|euc-(?:jp|kr)|gbk|gb2312|big5|koi8-r)\b/i;

/**
 * Disables redirects, cookies, caching and the referrer, so that a request has only what the
 * manifest declares.
 */
export const ISOLATED_REQUEST_INIT = {
  redirect: "manual",
  credentials: "omit",
  cache: "no-store",
  referrerPolicy: "no-referrer",
} as const satisfies RequestInit;

export function createTimeoutSignal(timeoutSeconds: number): AbortSignal {
  return AbortSignal.timeout(Math.min(Math.ceil(timeoutSeconds * 1000), 2 ** 31 - 1));
}

/**
 * Sends one request and reads the whole response within `limits`. A timeout or network error is a
 * failure with status 0.
 */
export async function sendRequest(
  fetch: FetchFunction,
  { method, url, headers, body }: LiveRequest,
  limits: Limits,
  signal: AbortSignal | undefined,
): Promise<HttpReply | CallFailure> {
  const timeoutSignal = createTimeoutSignal(limits.callTime);
  const { host } = new URL(url);
  try {
    const response = await fetch(url, {
      method,
      body,
      headers: headers as [string, string][],
      ...ISOLATED_REQUEST_INIT,
      signal: signal ? AbortSignal.any([signal, timeoutSignal]) : timeoutSignal,
    });
    const { status, statusText } = response;
    const text = await readBoundedText(response, limits.output);
    if (text !== undefined) return { status, statusText, headers: response.headers, text };
  } catch (error) {
    if (signal?.aborted) throw createStoppedError();
    const message = timeoutSignal.aborted
      ? `${host} did not respond within the callTime limit of ${limits.callTime} s.`
      : formatNetworkError(host, error as Error);
    return { status: 0, message };
  }
  throw createLimitError("output", limits);
}

/** Returns `undefined` if the body exceeds `maxBytes`. */
export async function readBoundedText(
  response: Response,
  maxBytes: number,
): Promise<string | undefined> {
  const bodyReader = response.body?.getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let byteCount = 0;
  for (
    let readResult = await bodyReader?.read();
    readResult?.value;
    readResult = await bodyReader?.read()
  ) {
    byteCount += readResult.value.length;
    if (byteCount > maxBytes) {
      await bodyReader?.cancel();
      return undefined;
    }
    chunks.push(readResult.value);
  }
  return decodeBody(await new Blob(chunks).arrayBuffer(), response.headers);
}

/** Tries UTF-8 before the declared charset, which many servers leave at a wrong default. */
function decodeBody(bytes: ArrayBuffer, headers: Headers): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    const [, charset] = CHARSET_PATTERN.exec(headers.get("Content-Type") ?? "") ?? [];
    return new TextDecoder(charset).decode(bytes);
  }
}

/** Node reports the cause. Browsers hide it, so the message lists the likely causes. */
function formatNetworkError(host: string, { cause }: Error): string {
  if (cause instanceof Error) {
    return `${host} could not be reached: ${cause.message || (cause as { code?: string }).code}.`;
  }
  return (
    `${host} could not be reached from this page. Either the network is down, or that server ` +
    "does not allow this origin and these headers (CORS). The command line has no such rule."
  );
}
