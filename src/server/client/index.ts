import { Halt, type FailureOutcome, type Problem } from "../../kernel-sim";
import {
  ENDPOINT_PATHS,
  PROTOCOL_VERSION,
  PROTOCOL_HEADER,
  createProtocolMismatchProblem,
  type ServerInfo,
} from "../protocol";

export const CONNECT_TIMEOUT_MS = 10_000;

/** An HTTP client for one Ringside server. */
export class ServerClient {
  readonly #baseUrl: URL;
  readonly headers: Readonly<Record<string, string>>;

  constructor(url: string, token: string | undefined) {
    const baseUrl = URL.parse(url.replace(/^ws/, "http"));
    if (baseUrl === null || !/^https?:$/.test(baseUrl.protocol)) {
      const fix = "Use the server's base URL, such as http://127.0.0.1:7464";
      throw new Halt("invalid", {
        code: "bad-url",
        message: `${url} is not an http or https URL.`,
        fix,
      });
    }
    this.#baseUrl = baseUrl;
    this.headers = {
      [PROTOCOL_HEADER]: String(PROTOCOL_VERSION),
      ...(token && { authorization: `Bearer ${token.replace(/[^!-~]/g, "")}` }),
    };
  }

  /** Preserves the path of the base URL, because a proxy may mount the server under a prefix. */
  resolveUrl(path: string): string {
    return this.#baseUrl.origin + this.#baseUrl.pathname.replace(/\/$/, "") + path;
  }

  async fetchInfo(): Promise<ServerInfo> {
    const requestInit = {
      headers: this.headers,
      redirect: "manual",
      signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS),
    } as const;
    const [response, body] = await fetch(this.resolveUrl(ENDPOINT_PATHS.info), requestInit)
      .then(async (fetchResponse) => [fetchResponse, await fetchResponse.text()] as const)
      .catch((error: Error) => Promise.reject(this.createUnreachableError(error)));
    this.assertProtocolMatches(response.headers.get(PROTOCOL_HEADER));
    if (!response.ok) throw this.parseErrorResponse(body);
    return JSON.parse(body) as ServerInfo;
  }

  /** Throws unless `serverProtocol`, the response's protocol header, equals `PROTOCOL_VERSION`. */
  assertProtocolMatches(serverProtocol: unknown): void {
    if (serverProtocol === String(PROTOCOL_VERSION)) return;
    if (serverProtocol)
      throw new Halt(
        "invalid",
        createProtocolMismatchProblem({ server: serverProtocol, client: PROTOCOL_VERSION }),
      );
    const message = `${this.#baseUrl.origin} is not a Ringside server: its response has no ${PROTOCOL_HEADER} header.`;
    throw new Halt("invalid", { code: "not-a-peer", message, fix: "Check the URL." });
  }

  /** Converts the body of an error response to a `Halt` with the server's problems. */
  parseErrorResponse(body: string): Halt {
    const { outcome, errors } = JSON.parse(body) as { outcome: FailureOutcome; errors: Problem[] };
    const badTokenFix =
      "Ask the server's operator for a token, and set it in the RINGSIDE_TOKEN environment variable.";
    return new Halt(
      outcome,
      errors.map((problem) =>
        problem.code === "bad-token" ? { ...problem, fix: badTokenFix } : problem,
      ),
    );
  }

  createUnreachableError(error: Error): Halt {
    const { message } = error.cause instanceof Error ? error.cause : error;
    return new Halt("failed", {
      code: "peer-unreachable",
      message: `${this.#baseUrl.origin} did not respond: ${message}`,
      fix: "Check the URL, and that the server is running.",
    });
  }
}
