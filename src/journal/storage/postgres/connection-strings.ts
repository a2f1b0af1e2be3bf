/** The values of `sslmode` that `pg` treats as `verify-full` unless `uselibpqcompat` is set. */
const LIBPQ_SSL_MODES = ["prefer", "require", "verify-ca"];

/**
 * Rewrites `url` so that `pg` interprets its `sslmode` as libpq does. `plaintextFallback` is set if
 * that mode accepts a server without TLS. `defaultSslMode` is the value of `PGSSLMODE`.
 */
export function buildConnectionStrings(
  url: string,
  defaultSslMode: string | undefined,
): { connectionString: string; plaintextFallback?: string } {
  const parameters = new URLSearchParams(/\?(.*)/.exec(url)?.[1]);
  const requestedMode =
    parameters.getAll("sslmode").at(-1) ?? (parameters.has("ssl") ? undefined : defaultSslMode);
  const sslMode = requestedMode === "allow" ? "prefer" : requestedMode;
  if (sslMode === undefined || !LIBPQ_SSL_MODES.includes(sslMode)) return { connectionString: url };
  // The last occurrence of a parameter takes effect.
  const appendSslMode = (mode: string): string =>
    `${url}${url.includes("?") ? "&" : "?"}uselibpqcompat=true&sslmode=${mode}`;
  return {
    connectionString: appendSslMode(sslMode),
    plaintextFallback: sslMode === "prefer" ? appendSslMode("disable") : undefined,
  };
}
