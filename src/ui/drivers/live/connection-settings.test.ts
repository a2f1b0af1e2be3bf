import { expect, test } from "vitest";
import { loadWorkspace } from "../../../workspace";
import { getDriverTargets, buildConnectionSettings } from "./connection-settings";

function loadDriverDefinitions(hosts: Record<string, string>) {
  const createDriver = (host: string) => ({
    ops: {
      get: { http: { method: "GET", url: `https://${host}/x`, headers: { Key: "{secret.KEY}" } } },
    },
  });
  const drivers = Object.fromEntries(
    Object.entries(hosts).map(([name, host]) => [name, createDriver(host)]),
  );
  return loadWorkspace(new Map([["ringside.yaml", JSON.stringify({ format: 1, drivers })]]))
    .definitions;
}

const bankConnection = { origins: ["https://bank.example"], live: true, secrets: { KEY: "hush" } };
const EMPTY_SETTINGS = { live: [], secrets: {}, baseUrls: {} };

test("RULE-18: the live flag and secrets apply only to the origins for which they were set", () => {
  const connections = new Map([["bank", bankConnection]]);
  expect(
    buildConnectionSettings(loadDriverDefinitions({ bank: "bank.example" }), connections),
  ).toEqual({
    ...EMPTY_SETTINGS,
    live: ["bank"],
    secrets: { KEY: "hush" },
  });
  expect(
    buildConnectionSettings(loadDriverDefinitions({ bank: "other.example" }), connections),
  ).toEqual(EMPTY_SETTINGS);
  const redirectedConnections = new Map([
    ["bank", { ...bankConnection, baseUrl: "https://other.example" }],
  ]);
  expect(
    buildConnectionSettings(loadDriverDefinitions({ bank: "bank.example" }), redirectedConnections),
  ).toEqual(EMPTY_SETTINGS);
});

test("RULE-18: a driver does not get another driver's secret by using its name", () => {
  const definitions = loadDriverDefinitions({ bank: "bank.example", news: "news.example" });
  const newsConnection = {
    origins: getDriverTargets(definitions, "news").origins,
    live: true,
    secrets: {},
  };
  expect(
    buildConnectionSettings(
      definitions,
      new Map([
        ["bank", bankConnection],
        ["news", newsConnection],
      ]),
    ).secrets,
  ).toEqual({});
});
