import type { Driver, Fields, Op, Template } from "../../kernel-sim";
import { createTemplate, type YamlPath } from "../../kernel-sim/grammar";
import type { ProblemCollector } from "../problem-collector";
import type { RawManifest, RawOp } from "./grammar";

export function toDrivers(
  manifest: RawManifest,
  collector: ProblemCollector,
): { drivers: Map<string, Driver>; ops: Map<string, Op> } {
  const drivers = new Map<string, Driver>();
  const ops = new Map<string, Op>();
  for (const [driver, { ops: rawOps, ...rawDriver }] of manifest.drivers) {
    const basePath = ["drivers", driver];
    if (RESERVED_DRIVER_NAMES.includes(driver)) {
      const message = `${driver} is a reserved name and cannot be used for a driver.`;
      collector.add({ code: "bad-name", message, fix: "Choose another name." }, basePath, "key");
    }
    if (rawDriver.oauth)
      checkUrl(rawDriver.oauth.tokenUrl, [...basePath, "oauth", "tokenUrl"], collector);
    drivers.set(driver, {
      name: driver,
      ...rawDriver,
      location: collector.locate(basePath, "key"),
    });

    for (const [opName, op] of rawOps) {
      const path = [...basePath, "ops", opName];
      const parseMockTemplate = (key: "mock" | "mockError"): Template | undefined =>
        op[key] === undefined
          ? undefined
          : createTemplate(op[key], [...path, key], collector.locate);
      collector.checkSignature(op, manifest.kinds, path);
      checkBinding(op, path, collector);
      const name = `${driver}.${opName}`;
      const location = collector.locate(path, "key");
      ops.set(name, {
        ...op,
        name,
        driver,
        location,
        mock: parseMockTemplate("mock"),
        mockError: parseMockTemplate("mockError"),
      });
    }
  }
  return { drivers, ops };
}

/** Names already used by a `sys` member, a built-in capability or a shell variable. */
const RESERVED_DRIVER_NAMES = ["now", "today", "whoami", "history", "act"];

function checkBinding(op: RawOp, basePath: YamlPath, collector: ProblemCollector): void {
  const checkPlaceholders = (text: string, path: YamlPath): void => {
    for (const [, placeholder = ""] of text.matchAll(/\{([^{}]*)\}/g)) {
      if (!placeholder.startsWith("secret."))
        collector.resolveName("input", placeholder, op.input, path);
    }
  };
  checkPlaceholders(op.idempotencyKey ?? "", [...basePath, "idempotencyKey"]);
  const { http } = op;
  if (http === undefined) return;
  const path = [...basePath, "http"];
  checkUrl(http.url, [...path, "url"], collector);
  checkPlaceholders(http.url, [...path, "url"]);
  for (const [name, text] of http.headers) checkPlaceholders(text, [...path, "headers", name]);
  http.query?.forEach((name, parameterIndex) =>
    collector.resolveName("input", name, op.input, [...path, "query", parameterIndex]),
  );
  if (http.body !== undefined)
    collector.resolveName("input", http.body, op.input, [...path, "body"]);

  const outputFields: Fields = op.output?.type === "props" ? op.output.props : new Map();
  for (const name of http.responseHeaders?.keys() ?? []) {
    collector.resolveName("prop", name, outputFields, [...path, "responseHeaders", name], "key");
  }
  if (http.responseBody !== undefined) {
    collector.resolveName("prop", http.responseBody, outputFields, [...path, "responseBody"]);
  }
}

function checkUrl(url: string, path: YamlPath, collector: ProblemCollector): void {
  const [origin] = /^https?:\/\/[^/?#{}@\\\s]+(?=[/?]|$)/i.exec(url) ?? [];
  if (origin !== undefined && URL.canParse(origin)) return;
  collector.add(
    {
      code: "bad-url",
      message:
        "A URL must start with http:// or https:// and a fixed host, with no {placeholder} or user name in the host.",
      fix: "Write it like https://api.example.com/orders/{id}. To use another host, override the base URL of the driver.",
    },
    path,
  );
}
