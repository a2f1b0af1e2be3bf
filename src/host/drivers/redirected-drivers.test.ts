import { expect, test } from "vitest";
import { loadWorkspace } from "../../workspace";
import { listRedirectedDrivers } from "./redirected-drivers";

const API_URL = "https://api.example/v1";
const KEY_HEADERS = { "X-Key": "{secret.KEY}" };
const OAUTH = {
  tokenUrl: "https://auth.example/token",
  clientId: "shop",
  clientSecret: "{secret.CLIENT}",
};

const buildOp = (url: string, headers = {}) => ({
  input: { id: "string" },
  http: { method: "POST", url, headers },
});

function loadDrivers(drivers: object) {
  const manifest = JSON.stringify({ format: 1, drivers });
  const { definitions } = loadWorkspace(new Map([["ringside.yaml", manifest]]));
  expect([...definitions.drivers.keys()]).toEqual(Object.keys(drivers));
  return definitions;
}

const isRedirected = (trusted: object, deployed: object) =>
  listRedirectedDrivers(loadDrivers({ mail: trusted }), loadDrivers({ mail: deployed })).length > 0;

const isUrlRedirected = (trustedUrl: string, deployedUrl: string) =>
  isRedirected({ ops: { send: buildOp(trustedUrl) } }, { ops: { send: buildOp(deployedUrl) } });

test.each([
  "https://api.example/v2/{id}?to=https://other.example",
  "HTTPS://API.example:443/v1",
  "https://api.example",
  "https://api.example//other.example",
])("%s has the trusted origin", (url) => {
  expect(isUrlRedirected(API_URL, url)).toBe(false);
});

test.each([
  "https://other.example/v1",
  "http://api.example/v1",
  "https://api.example:8443/v1",
  "https://api.example.other.example/v1",
  "https://api.example@other.example/v1",
  "https://other.example\\@api.example/v1",
  "https://other.example#@api.example/v1",
  "https://api.example\t.other.example/v1",
  "https://аpi.example/v1",
  "https://api.example{id}/v1",
  "https://{id}@api.example/v1",
  "https://\\/{id}/v1",
  "https:other.example",
  "not a URL",
])("RULE-18: %j is another origin", (url) => {
  expect(isUrlRedirected(API_URL, url)).toBe(true);
});

test("a new op, a removed op and a mock on trusted origins redirect nothing", () => {
  const send = buildOp(API_URL, KEY_HEADERS);
  const trusted = { ops: { send, ping: buildOp("https://status.example") } };
  const deployed = { ops: { send, list: buildOp(`${API_URL}?k={secret.KEY}`), mocked: {} } };
  expect(isRedirected(trusted, deployed)).toBe(false);
});

test("RULE-18: a secret is trusted only at the origins that already receive it", () => {
  const send = buildOp(API_URL, KEY_HEADERS);
  const trusted = { ops: { send, ping: buildOp("https://status.example/#{secret.KEY}") } };
  for (const ping of [
    buildOp("https://status.example", KEY_HEADERS),
    buildOp("https://status.example/{secret.KEY}"),
    buildOp("https://status.example?key={secret.KEY}"),
    buildOp(API_URL, { "X-Key": "{secret.OTHER}" }),
  ])
    expect(isRedirected(trusted, { ops: { send, ping } })).toBe(true);
});

test("RULE-18: OAuth credentials and the access token keep their origins", () => {
  const ops = { send: buildOp(API_URL) };
  const isOAuthRedirected = (changes: object) =>
    isRedirected({ oauth: OAUTH, ops }, { oauth: { ...OAUTH, ...changes }, ops });
  expect(isOAuthRedirected({ tokenUrl: "https://auth.example/v2", scope: "mail" })).toBe(false);
  expect(isOAuthRedirected({ tokenUrl: "https://other.example/token" })).toBe(true);
  expect(isOAuthRedirected({ tokenUrl: `${API_URL}/token` })).toBe(true);
  expect(isOAuthRedirected({ clientId: "{secret.OTHER}" })).toBe(true);

  const clientSecretOps = { send: buildOp(API_URL, { "X-Key": "{secret.CLIENT}" }) };
  expect(isRedirected({ oauth: OAUTH, ops }, { oauth: OAUTH, ops: clientSecretOps })).toBe(true);

  const twoOriginOps = { ...ops, login: buildOp(`${OAUTH.tokenUrl}?s={secret.CLIENT}`) };
  expect(isRedirected({ ops: twoOriginOps }, { oauth: OAUTH, ops })).toBe(true);
});

test("RULE-18: one driver's origins are not trusted for another", () => {
  const mail = { ops: { send: buildOp(API_URL) } };
  const trusted = loadDrivers({ mail, sms: { ops: { send: {} } } });
  const deployed = loadDrivers({ mail, sms: mail, fax: mail, mocked: { ops: { send: {} } } });
  expect(listRedirectedDrivers(trusted, deployed)).toEqual(["sms", "fax"]);
});
