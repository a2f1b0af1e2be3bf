import type { Settings } from "../../../host";
import type { Definitions } from "../../../kernel-sim";

/** The origins that a live driver contacts, and the names of the secrets that it uses. */
export interface DriverTargets {
  readonly origins: readonly string[];
  readonly secrets: readonly string[];
}

/** The user's settings for one driver. `live` and `secrets` apply only to `origins`. */
export interface DriverConnection {
  readonly origins: readonly string[];
  readonly live: boolean;
  readonly secrets: Readonly<Record<string, string>>;
  readonly baseUrl?: string;
}

export function getDriverTargets(
  { drivers, ops }: Definitions,
  driver: string,
  baseUrl?: string,
): DriverTargets {
  const oauthConfig = drivers.get(driver)?.oauth;
  const bindings = [...ops.values()].flatMap((op) => (op.driver === driver && op.http) || []);
  const urls = [...bindings.map(({ url }) => url), ...(oauthConfig ? [oauthConfig.tokenUrl] : [])];
  const templates = [
    ...urls,
    ...bindings.flatMap(({ headers }) => [...headers.values()]),
    oauthConfig?.clientId,
    oauthConfig?.clientSecret,
  ];
  const getOrigin = (url: string): string => (URL.canParse(url) ? new URL(url).origin : url);
  return {
    origins: [...new Set(urls.map((url) => getOrigin(baseUrl ?? url)))].sort(),
    secrets: [...new Set(templates.join(" ").match(/(?<=\{secret\.)[\w-]+(?=\})/g))],
  };
}

/**
 * Returns `storedConnection` if the driver's origins are unchanged; otherwise a mocked connection
 * with no secrets.
 */
export function resolveConnection(
  definitions: Definitions,
  driver: string,
  storedConnection?: DriverConnection,
): DriverConnection {
  const { origins } = getDriverTargets(definitions, driver, storedConnection?.baseUrl);
  if (storedConnection?.origins.join() === origins.join()) return storedConnection;
  return { origins, live: false, secrets: {}, baseUrl: storedConnection?.baseUrl };
}

export function buildConnectionSettings(
  definitions: Definitions,
  connections: ReadonlyMap<string, DriverConnection>,
): Required<Pick<Settings, "live" | "secrets" | "baseUrls">> {
  const liveConnections = [...connections]
    .map(([driver, connection]) => ({
      driver,
      ...resolveConnection(definitions, driver, connection),
    }))
    .filter((connection) => connection.live);
  // A session has one value per secret name, so a secret is passed only if every live driver that
  // uses the name has the same value.
  const secretValues = new Map<string, string | undefined>();
  for (const { driver, secrets } of liveConnections) {
    for (const name of getDriverTargets(definitions, driver).secrets) {
      const value = Object.hasOwn(secrets, name) ? secrets[name] : undefined;
      secretValues.set(
        name,
        !secretValues.has(name) || secretValues.get(name) === value ? value : undefined,
      );
    }
  }
  return {
    live: liveConnections.map(({ driver }) => driver),
    secrets: Object.fromEntries(
      [...secretValues].flatMap(([name, value]) => (value ? [[name, value]] : [])),
    ),
    baseUrls: Object.fromEntries(
      liveConnections.flatMap(({ driver, baseUrl }) => (baseUrl ? [[driver, baseUrl]] : [])),
    ),
  };
}
