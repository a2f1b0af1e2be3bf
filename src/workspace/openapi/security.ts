import type { Driver } from "../../kernel-sim";
import { toNode, toNodeList, toNonEmptyString, type OpenApiNode } from "./document";
import { buildSecretName } from "./names";

/** How an operation authenticates. Every credential is a `{secret.NAME}` placeholder. */
export interface OperationCredentials {
  readonly headers: readonly (readonly [name: string, text: string])[];
  /** Query string parameters, as `name=value`. */
  readonly query: readonly string[];
  readonly oauth?: Driver["oauth"];
}

/**
 * Credentials for the first security requirement that a driver supports; `undefined` if there is
 * none.
 */
export function getCredentials(
  operation: OpenApiNode,
  document: OpenApiNode,
  driver: string,
  baseUrl: string,
): OperationCredentials | undefined {
  const securitySchemes = toNode(toNode(document.components).securitySchemes);
  const requirements = toNodeList(operation.security ?? document.security);
  for (const requirement of requirements.length > 0 ? requirements : [{}]) {
    const credentialsPerScheme = Object.keys(requirement).map((name) =>
      readSecurityScheme(name, toNode(securitySchemes[name]), driver, baseUrl),
    );
    if (!credentialsPerScheme.every((schemeCredentials) => schemeCredentials !== undefined))
      continue;
    return {
      headers: credentialsPerScheme.flatMap((schemeCredentials) => schemeCredentials.headers ?? []),
      query: credentialsPerScheme.flatMap((schemeCredentials) => schemeCredentials.query ?? []),
      oauth: credentialsPerScheme.find((schemeCredentials) => schemeCredentials.oauth)?.oauth,
    };
  }
  return undefined;
}

function readSecurityScheme(
  name: string,
  scheme: OpenApiNode,
  driver: string,
  baseUrl: string,
): Partial<OperationCredentials> | undefined {
  const buildSecretPlaceholder = (purpose: string): string =>
    `{secret.${buildSecretName(driver, purpose)}}`;
  const buildAuthorizationHeader = (text: string): Partial<OperationCredentials> => ({
    headers: [["Authorization", text]],
  });
  if (scheme.type === "apiKey") {
    const key = toNonEmptyString(scheme.name) ?? name;
    if (scheme.in === "query")
      return { query: [`${encodeURIComponent(key)}=${buildSecretPlaceholder(name)}`] };
    if (scheme.in === "header") return { headers: [[key, buildSecretPlaceholder(name)]] };
  }
  if (scheme.type === "http") {
    const httpScheme = toNonEmptyString(scheme.scheme)?.toLowerCase();
    if (httpScheme === "bearer")
      return buildAuthorizationHeader(`Bearer ${buildSecretPlaceholder("token")}`);
    if (httpScheme === "basic")
      return buildAuthorizationHeader(`Basic ${buildSecretPlaceholder("basic base64")}`);
  }
  if (scheme.type !== "oauth2" && scheme.type !== "openIdConnect") return undefined;

  const clientCredentialsFlow = toNode(toNode(scheme.flows).clientCredentials);
  const tokenUrl = toNonEmptyString(clientCredentialsFlow.tokenUrl);
  if (!tokenUrl || !URL.canParse(tokenUrl, baseUrl))
    return buildAuthorizationHeader(`Bearer ${buildSecretPlaceholder("token")}`);
  const scope = Object.keys(toNode(clientCredentialsFlow.scopes)).join(" ");
  return {
    oauth: {
      tokenUrl: new URL(tokenUrl, baseUrl).href,
      clientId: buildSecretPlaceholder("client id"),
      clientSecret: buildSecretPlaceholder("client secret"),
      ...(scope && { scope }),
    },
  };
}
