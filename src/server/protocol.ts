import { Halt, type Limits, type Problem } from "../kernel-sim";

/**
 * Incremented for any change that an older client or server would misread. Responses send it in
 * `PROTOCOL_HEADER`, and requests may.
 */
export const PROTOCOL_VERSION = 1;
export const PROTOCOL_HEADER = "ringside-protocol";

export const ENDPOINT_PATHS = { info: "/sys/info", shell: "/sys/shell" } as const;

/** Limits that stop one caller from exhausting the server. */
export interface ServerLimits {
  /**
   * Maximum size of one request body or shell message, in bytes. Exceeding it is `too-large` (413).
   */
  readonly messageBytes: number;
  /**
   * Maximum requests and shell messages per second, per principal. Exceeding it is `rate-limit`
   * (429).
   */
  readonly rate: number;
  /** Maximum open shells per principal. Exceeding it is `too-many-sessions` (429). */
  readonly sessions: number;
}

/**
 * The response of `GET /sys/info`. `caps` and `caller` are present only if the request has a valid
 * token.
 */
export interface ServerInfo {
  readonly protocol: number;
  readonly version: string;
  readonly caps?: readonly string[];
  readonly limits: Limits & ServerLimits;
  readonly caller?: { readonly principal: string; readonly exports: readonly string[] };
}

/**
 * A client message on the shell WebSocket. Each type except `stop` gets one response with the same
 * `id`.
 */
export type ShellMessage =
  | { readonly id: number; readonly type: "enter"; readonly text: string }
  | { readonly id: number; readonly type: "complete"; readonly text: string }
  | { readonly id: number; readonly type: "stop" };

export function createProtocolMismatchProblem(versions: {
  server: unknown;
  client: unknown;
}): Problem {
  const [serverVersion, clientVersion] = [versions.server, versions.client].map((version) =>
    String(version).slice(0, 20),
  );
  return {
    code: "protocol-mismatch",
    message: `Protocol version mismatch: the server uses ${serverVersion}, and the client uses ${clientVersion}.`,
    fix: "Use the same release of Ringside on both sides.",
  };
}

const OUTCOME_BY_HTTP_STATUS = {
  400: "invalid",
  401: "denied",
  403: "denied",
  404: "invalid",
  413: "limit",
  426: "invalid",
  429: "limit",
  503: "failed",
} as const;

/**
 * An error that rejects a request before any Act runs. `status` is its HTTP status, and determines
 * its outcome.
 */
export class HttpError extends Halt {
  constructor(
    readonly status: keyof typeof OUTCOME_BY_HTTP_STATUS,
    problem: Problem,
  ) {
    super(OUTCOME_BY_HTTP_STATUS[status], problem);
  }
}
