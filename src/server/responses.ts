import { Halt, type Outcome, type Problem } from "../kernel-sim";
import { isJournalFailure, withCallerFixes } from "./caller-fixes";
import { PROTOCOL_VERSION, PROTOCOL_HEADER, HttpError } from "./protocol";

/** Writes one line of the server log. `fields` never contains a token, an input or an object. */
export type ServerLogger = (event: string, fields?: Readonly<Record<string, unknown>>) => void;

const HTTP_STATUS_BY_OUTCOME: Readonly<Record<Outcome, number>> = {
  ok: 200,
  invalid: 400,
  denied: 403,
  conflict: 409,
  diverged: 409,
  refused: 422,
  limit: 422,
  failed: 500,
  stopped: 503,
};

/** An unavailable journal is a 503, so that a client or a proxy retries the request. */
export function getHttpStatus(outcome: Outcome, errors: readonly Problem[] = []): number {
  return errors[0]?.code === "journal-unavailable" ? 503 : HTTP_STATUS_BY_OUTCOME[outcome];
}

export interface ErrorResponse {
  readonly status: number;
  readonly body: { readonly outcome: Outcome; readonly errors: readonly Problem[] };
}

/** Converts `error` to a response. The details of an error that is not a `Halt` are only logged. */
export function toErrorResponse(error: unknown, logger: ServerLogger): ErrorResponse {
  if (error instanceof Halt) {
    const { outcome, problems } = error;
    if (!(error instanceof HttpError)) logJournalFailures(problems, logger);
    const isNotFound = problems[0]?.code === "unknown-record";
    const status =
      error instanceof HttpError
        ? error.status
        : isNotFound
          ? 404
          : getHttpStatus(outcome, problems);
    return { status, body: withCallerFixes({ outcome, errors: problems }) };
  }
  logger("error", { error: error instanceof Error ? error.stack : String(error) });
  const problem = {
    code: "internal-error",
    message: "Internal server error. The details are in the server's log.",
  };
  return { status: 500, body: { outcome: "failed", errors: [problem] } };
}

export function logJournalFailures(problems: readonly Problem[], logger: ServerLogger): void {
  for (const { message } of problems.filter(isJournalFailure)) logger("error", { error: message });
}

export function buildResponseHeaders(status: number): Record<string, string> {
  return {
    "content-type": "application/json; charset=utf-8",
    "cache-control": "no-store",
    [PROTOCOL_HEADER]: String(PROTOCOL_VERSION),
    ...(status === 401 && { "www-authenticate": "Bearer" }),
    ...(status === 429 && { "retry-after": "1" }),
  };
}
