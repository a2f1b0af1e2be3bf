import { getOrInsertComputed, type Definitions } from "../../kernel-sim";
import { fillTemplate, ORIGIN_PATTERN } from "./request";

/**
 * Returns the drivers of `deployed` that would send a request, a secret or an OAuth access token to
 * an origin to which the same driver in `trusted` does not.
 */
export function listRedirectedDrivers(trusted: Definitions, deployed: Definitions): string[] {
  const trustedFlows = listFlowsByDriver(trusted);
  return [...listFlowsByDriver(deployed)]
    .filter(([driver, flows]) => flows.some((flow) => !trustedFlows.get(driver)?.includes(flow)))
    .map(([driver]) => driver);
}

/** A flow is an origin and something that it receives, encoded as a string. */
function listFlowsByDriver({ drivers, ops }: Definitions): Map<string, string[]> {
  const flowsByDriver = new Map<string, string[]>();
  for (const { driver, http } of ops.values()) {
    if (http === undefined) continue;
    const flows = getOrInsertComputed(flowsByDriver, driver, () => []);
    // A URL's fragment is not sent.
    const templates = [http.url.replace(/#.*/, ""), ...http.headers.values()];
    flows.push(...listFlows(http.url, listSecretNames(templates)));

    const oauth = drivers.get(driver)?.oauth;
    if (oauth === undefined) continue;
    const tokenFlows = listFlows(
      oauth.tokenUrl,
      listSecretNames([oauth.clientId, oauth.clientSecret]),
    );
    // The op's origin receives the access token, which is identified by how it was obtained.
    flows.push(...tokenFlows, ...listFlows(http.url, tokenFlows));
  }
  return flowsByDriver;
}

function listFlows(url: string, credentials: readonly string[]): string[] {
  const origin = getOrigin(url);
  return [null, ...credentials].map((credential) => JSON.stringify([origin, credential]));
}

function listSecretNames(templates: readonly string[]): string[] {
  const secretNames: string[] = [];
  const recordSecretName = (name: string): string => {
    secretNames.push(name);
    return "";
  };
  for (const template of templates) fillTemplate(template, {}, recordSecretName);
  return secretNames;
}

/**
 * Returns the origin as `fetch` parses it. If the text before the path does not determine one,
 * returns all of `url`, so that only the same text is trusted.
 */
function getOrigin(url: string): string {
  const [prefix = ""] = ORIGIN_PATTERN.exec(url) ?? [];
  const isLiteral = !prefix.includes("{") && URL.canParse(prefix) && URL.canParse(url);
  return isLiteral ? new URL(url).origin : url;
}
