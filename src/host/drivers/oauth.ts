import type { CallFailure, Driver } from "../../kernel-sim";
import {
  ISOLATED_REQUEST_INIT,
  readBoundedText,
  createTimeoutSignal,
  type FetchFunction,
} from "./send-request";
import { fillTemplate, replaceOrigin } from "./request";
import type { SecretStore } from "./secrets";

export interface OAuthClient {
  readonly tokenUrl: string;
  readonly id: string;
  readonly secret: string;
  readonly scope?: string;
}

interface AccessToken {
  readonly value: string;
  readonly expiresAtMs: number;
}

/** A token is renewed this long before its expiry, so that it does not expire in flight. */
const EXPIRY_MARGIN_SECONDS = 10;
const MAX_TOKEN_RESPONSE_BYTES = 1 << 20;

export function buildOAuthClient(
  oauthConfig: NonNullable<Driver["oauth"]>,
  secretStore: SecretStore,
  baseUrl: string | undefined,
): OAuthClient {
  const client = {
    tokenUrl: replaceOrigin(oauthConfig.tokenUrl, baseUrl),
    id: fillTemplate(oauthConfig.clientId, {}, secretStore.resolveSecret),
    secret: fillTemplate(oauthConfig.clientSecret, {}, secretStore.resolveSecret),
    scope: oauthConfig.scope,
  };
  secretStore.addMask("client", encodeCredentials(client));
  return client;
}

/** Caches OAuth 2 client-credentials access tokens. Concurrent Calls share one token request. */
export class OAuthTokenCache {
  readonly #fetch: FetchFunction;
  readonly #tokensByClient = new Map<string, Promise<AccessToken | CallFailure>>();

  constructor(fetch: FetchFunction) {
    this.#fetch = fetch;
  }

  /**
   * Returns a valid token or the failure. `rejectedToken` is one that the server no longer accepts.
   */
  async get(
    client: OAuthClient,
    timeoutSeconds: number,
    rejectedToken?: string,
  ): Promise<string | CallFailure> {
    const key = JSON.stringify(client);
    const cachedPromise = this.#tokensByClient.get(key);
    const cachedToken = await cachedPromise;
    if (
      cachedToken &&
      "value" in cachedToken &&
      cachedToken.value !== rejectedToken &&
      cachedToken.expiresAtMs > Date.now()
    )
      return cachedToken.value;
    if (this.#tokensByClient.get(key) === cachedPromise)
      this.#tokensByClient.set(key, this.#requestToken(client, timeoutSeconds));
    const newToken = await (this.#tokensByClient.get(key) as Promise<AccessToken | CallFailure>);
    return "value" in newToken ? newToken.value : newToken;
  }

  async #requestToken(
    client: OAuthClient,
    timeoutSeconds: number,
  ): Promise<AccessToken | CallFailure> {
    const oauthModule = await import("oauth4webapi");
    const authorizationServer = { issuer: client.tokenUrl, token_endpoint: client.tokenUrl };
    const clientMetadata = { client_id: client.id };
    let status = 0;
    try {
      const response = await oauthModule.clientCredentialsGrantRequest(
        authorizationServer,
        clientMetadata,
        // The library's Basic authentication also escapes `-`, `_` and `.`, which many servers do
        // not decode.
        (_, __, ___, headers) =>
          headers.set("Authorization", `Basic ${btoa(encodeCredentials(client))}`),
        client.scope === undefined ? {} : { scope: client.scope },
        {
          signal: createTimeoutSignal(timeoutSeconds),
          [oauthModule.allowInsecureRequests]: true,
          [oauthModule.customFetch]: (url, requestInit) =>
            this.#fetchBounded(url, requestInit as RequestInit),
        },
      );
      ({ status } = response);
      const token = await oauthModule.processClientCredentialsResponse(
        authorizationServer,
        clientMetadata,
        response,
      );
      const lifetimeSeconds = (token.expires_in ?? Infinity) - EXPIRY_MARGIN_SECONDS;
      return { value: token.access_token, expiresAtMs: Date.now() + lifetimeSeconds * 1000 };
    } catch (error) {
      const reason =
        error instanceof oauthModule.ResponseBodyError ? error.error : (error as Error).message;
      return {
        status,
        message: `${new URL(client.tokenUrl).host} gave no access token: ${reason}`,
      };
    }
  }

  async #fetchBounded(url: string, requestInit: RequestInit): Promise<Response> {
    const response = await this.#fetch(url, { ...requestInit, ...ISOLATED_REQUEST_INIT });
    // A redirect that was not followed has no body, and no status that a new Response can have.
    if (response.body === null) return response;
    const text = await readBoundedText(response, MAX_TOKEN_RESPONSE_BYTES);
    if (text === undefined)
      throw new Error(`its answer is longer than ${MAX_TOKEN_RESPONSE_BYTES} bytes`);
    return new Response(text, response);
  }
}

function encodeCredentials({ id, secret }: OAuthClient): string {
  return `${encodeURIComponent(id)}:${encodeURIComponent(secret)}`;
}
