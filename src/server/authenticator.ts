import type { IncomingMessage } from "node:http";
import type { Session } from "../host";
import {
  PROTOCOL_VERSION,
  PROTOCOL_HEADER,
  createProtocolMismatchProblem,
  HttpError,
} from "./protocol";
import { TokenStore } from "./token-store";

/** Authenticates and rate-limits HTTP and WebSocket requests. Its methods throw `HttpError`. */
export class Authenticator {
  readonly #session: Session;
  readonly #tokenStore: TokenStore;
  readonly #maxRequestsPerSecond: number;
  /**
   * Tokens that were valid when last used. They are exempt from the per-address limit on invalid
   * tokens.
   */
  readonly #validatedTokens = new Set<string>();
  #requestCounts = new Map<string, number>();
  #windowStartMs = 0;

  constructor(session: Session, maxRequestsPerSecond: number) {
    this.#session = session;
    this.#tokenStore = new TokenStore(session.journal);
    this.#maxRequestsPerSecond = maxRequestsPerSecond;
  }

  /**
   * Checks the `Origin` and protocol headers. Applies to every request, with or without a token.
   */
  validateHeaders({ headers }: IncomingMessage): void {
    if (headers.origin !== undefined && URL.parse(headers.origin)?.host !== headers.host) {
      const message =
        "Cross-origin requests are not allowed: the Origin header does not match Host.";
      throw new HttpError(403, { code: "foreign-origin", message });
    }
    const clientProtocol = headers[PROTOCOL_HEADER];
    if (clientProtocol !== undefined && clientProtocol !== String(PROTOCOL_VERSION)) {
      throw new HttpError(
        426,
        createProtocolMismatchProblem({ server: PROTOCOL_VERSION, client: clientProtocol }),
      );
    }
  }

  /**
   * Returns the principal of the request's bearer token. The request counts against that
   * principal's rate limit. An invalid token counts against the client address's limit, which is
   * checked before an unvalidated token is looked up, so that guessing cannot overload the journal.
   */
  async authenticateRequest({ headers, socket }: IncomingMessage): Promise<string> {
    const token = /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1] ?? "";
    const anonymousCaller = `Without a valid token, ${socket.remoteAddress}`;
    if (!this.#validatedTokens.has(token)) this.#assertWithinRateLimit(anonymousCaller);
    const principal = token && (await this.#tokenStore.findPrincipal(token));
    // A deployment that this server has not seen yet may declare the principal.
    if (principal && !this.#isDeclared(principal)) await this.#session.refreshPosition();
    // `owner` is never declared. A token is invalid once it is revoked or its principal is removed.
    if (!principal || !this.#isDeclared(principal)) {
      this.#validatedTokens.delete(token);
      this.#countRequest(anonymousCaller);
      throw new HttpError(401, {
        code: "bad-token",
        message: token ? "The token is unknown, or was revoked." : "A token is required.",
        fix: "Ask the server's operator for a token, and send it in the header Authorization: Bearer TOKEN.",
      });
    }
    this.#validatedTokens.add(token);
    this.#assertWithinRateLimit(principal);
    this.#countRequest(principal);
    return principal;
  }

  #isDeclared(principal: string): boolean {
    return this.#session.workspace.definitions.principals.has(principal);
  }

  #countRequest(callerKey: string): void {
    this.#requestCounts.set(callerKey, (this.#requestCounts.get(callerKey) ?? 0) + 1);
  }

  #assertWithinRateLimit(callerKey: string): void {
    const nowMs = performance.now();
    if (nowMs - this.#windowStartMs >= 1000)
      [this.#windowStartMs, this.#requestCounts] = [nowMs, new Map()];
    if ((this.#requestCounts.get(callerKey) ?? 0) < this.#maxRequestsPerSecond) return;
    throw new HttpError(429, {
      code: "rate-limit",
      message: `${callerKey} is limited to ${this.#maxRequestsPerSecond} requests per second.`,
      fix: "Retry after one second, or ask the server's operator to raise the rate limit.",
    });
  }
}
