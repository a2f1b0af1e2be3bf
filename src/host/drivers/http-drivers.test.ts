import { describe, expect, test } from "vitest";
import { DEFAULT_LIMITS, type JsonObject } from "../../kernel-sim";
import { loadWorkspace } from "../../workspace";
import { startLoopbackServer, type LoopbackServer } from "../testing/loopback";
import { HttpDrivers, type HttpCall } from "./http-drivers";
import { SecretStore } from "./secrets";

/** Declares `rawOp` as the op `api.op`, and returns a function that calls it on `apiServer`. */
function createOpCaller(apiServer: LoopbackServer, rawOp: object, driver = {}) {
  const op = { input: { id: "string?" }, output: "json?", ...rawOp };
  const manifest = { format: 1, name: "T", drivers: { api: { ...driver, ops: { op } } } };
  const { definitions, problems } = loadWorkspace(
    new Map([["ringside.yaml", JSON.stringify(manifest)]]),
  );
  expect(problems).toEqual([]);
  const drivers = new HttpDrivers(fetch);
  const call = {
    op: definitions.ops.get("api.op") as HttpCall["op"],
    oauth: definitions.drivers.get("api")?.oauth,
    baseUrl: apiServer.url,
    secrets: new SecretStore({ KEY: "top-secret" }),
    key: "K",
  };
  return (input: JsonObject = {}, limits = {}, signal?: AbortSignal) =>
    drivers.runWithConcurrencyLimit(call.op, () =>
      drivers
        .prepareCall({ ...call, input, signal, limits: { ...DEFAULT_LIMITS, ...limits } })
        .send(),
    );
}

const GET_OP = { http: { method: "GET", url: "https://api.invalid/things" } };
const startStubServer = (body: unknown, status?: number, headers?: Record<string, string>) =>
  startLoopbackServer((request) => request.reply(body, status, headers));

describe("a request", () => {
  test("has inputs as text in its path, and the others in its query or its body", async () => {
    const apiServer = await startStubServer({});
    const input = { id: "string", tags: { list: "string" }, page: "integer?" };
    const values = { id: "a/b?c#{secret.KEY}", tags: ["x y", "&"], page: null };
    for (const method of ["GET", "PUT"])
      await createOpCaller(apiServer, {
        input,
        http: { method, url: "https://api.invalid/v1/{id}?v=2" },
      })(values);
    const path = "/v1/a%2Fb%3Fc%23%7Bsecret.KEY%7D?v=2";
    expect(apiServer.requests).toMatchObject([
      { url: `${path}&tags=x%20y&tags=%26`, body: "" },
      {
        url: path,
        body: '{"tags":["x y","&"]}',
        headers: { "content-type": "application/json" },
      },
    ]);
  });

  test.each([
    ["..", "path"],
    [".", "path"],
    ["", "path"],
    ["a\r\nX-Evil: 1", "header"],
    ["\ud800", "not sent"],
  ])("is not sent with the input %j", async (id, reason) => {
    const apiServer = await startStubServer({});
    const httpConfig = {
      method: "DELETE",
      url: "https://api.invalid/things/{id}",
      headers: { "X-Id": "{id}" },
    };
    await expect(
      createOpCaller(apiServer, { input: { id: "string" }, http: httpConfig })({ id }),
    ).rejects.toThrow(reason);
    expect(apiServer.requests).toEqual([]);
  });

  test("omits optional props that are null, at any depth, so that a PATCH clears nothing", async () => {
    const apiServer = await startStubServer({});
    const input = {
      name: "string?",
      raw: "json",
      tags: { list: { props: { id: "integer", note: "string?" } } },
    };
    const httpConfig = { method: "PATCH", url: "https://api.invalid/things" };
    await createOpCaller(apiServer, { input, http: httpConfig })({
      name: null,
      raw: { a: null },
      tags: [{ id: 1, note: null }],
    });
    expect(apiServer.requests[0]?.body).toBe('{"raw":{"a":null},"tags":[{"id":1}]}');
  });

  test("is not sent as a GET with a body", async () => {
    const callOp = createOpCaller(await startStubServer({}), {
      http: { ...GET_OP.http, body: "id" },
    });
    await expect(callOp({ id: "a" })).rejects.toThrow("a GET request cannot have a `body`");
  });

  test("follows no redirect", async () => {
    const redirectTarget = await startStubServer({});
    const apiServer = await startStubServer("", 307, { Location: redirectTarget.url });
    expect((await createOpCaller(apiServer, GET_OP)()).error).toMatchObject({
      status: 307,
      message: expect.stringContaining("redirect"),
    });
    expect(redirectTarget.requests).toEqual([]);
  });

  test("fails with status 0 and the cause on a disconnect or a timeout", async () => {
    const disconnectingServer = await startLoopbackServer(({ response }) => response.destroy());
    expect((await createOpCaller(disconnectingServer, GET_OP)()).error).toMatchObject({
      status: 0,
      message: expect.stringContaining("could not be reached"),
    });
    const stallingServer = await startLoopbackServer(({ response }) => response.write("["));
    expect(
      (await createOpCaller(stallingServer, GET_OP)({}, { callTime: 0.2 })).error,
    ).toMatchObject({
      status: 0,
      message: expect.stringContaining("did not respond within the callTime limit of 0.2 s"),
    });
  });
});

describe("a response", () => {
  test("that exceeds the output limit ends the Act before it is fully read", async () => {
    const unboundedServer = await startLoopbackServer(({ response }) =>
      response.write("x".repeat(5000)),
    );
    await expect(
      createOpCaller(unboundedServer, GET_OP)({}, { output: 1000 }),
    ).rejects.toMatchObject({
      outcome: "limit",
    });
  });

  test("never has an integer rounded", async () => {
    const apiServer = await startStubServer('{"id": 9007199254740993, "other": 9007199254740995}');
    const callWithIdType = (idType: string) =>
      createOpCaller(apiServer, { ...GET_OP, output: { props: { id: idType } } })();
    expect(await callWithIdType("string")).toEqual({ output: { id: "9007199254740993" } });
    for (const type of ["integer", "number", "json"])
      expect((await callWithIdType(type)).error?.message).toContain("output.id");
  });

  test("that is not JSON is text for a string, and a failure for anything else", async () => {
    const apiServer = await startStubServer("<html>Hello</html>");
    expect(await createOpCaller(apiServer, { ...GET_OP, output: "string" })()).toEqual({
      output: "<html>Hello</html>",
    });
    expect((await createOpCaller(apiServer, GET_OP)()).error).toMatchObject({
      status: 200,
      body: "<html>Hello</html>",
    });
    expect(
      await createOpCaller(await startStubServer("007.50"), { ...GET_OP, output: "string" })(),
    ).toEqual({
      output: "007.50",
    });
  });

  test.each(["latin1", "utf8"] as const)("in %s is decoded correctly", async (encoding) => {
    const apiServer = await startLoopbackServer(({ response }) =>
      response
        .writeHead(200, { "Content-Type": "application/json; charset=ISO-8859-1" })
        .end(Buffer.from('"Müller"', encoding)),
    );
    expect(await createOpCaller(apiServer, GET_OP)()).toEqual({ output: "Müller" });
  });

  test("has its headers mapped to the props in responseHeaders", async () => {
    const apiServer = await startStubServer([1, 2], 200, { "X-Total": "12", "X-Next": "007" });
    const props = { items: { list: "integer" }, total: "integer", next: "string", last: "string?" };
    const httpConfig = {
      ...GET_OP.http,
      responseBody: "items",
      responseHeaders: { total: "X-Total", next: "X-Next", last: "X-Last" },
    };
    expect(await createOpCaller(apiServer, { http: httpConfig, output: { props } })()).toEqual({
      output: { items: [1, 2], total: 12, next: "007", last: null },
    });
  });
});

describe("retry", () => {
  const retryPolicy = { on: [429, 503], times: 2, delay: 0.01 };

  test("reuses one key, records every attempt, and honours Retry-After", async () => {
    const replies: Parameters<LoopbackServer["requests"][0]["reply"]>[] = [
      ["", 429, { "Retry-After": "1" }],
      ["", 503],
      [{ ok: true }],
    ];
    const apiServer = await startLoopbackServer((request, requestIndex) =>
      request.reply(...replies[requestIndex]!),
    );
    expect(await createOpCaller(apiServer, { ...GET_OP, retry: retryPolicy })()).toMatchObject({
      output: { ok: true },
      attempts: [
        { status: 429, waited: 1000 },
        { status: 503, waited: 10 },
      ],
    });
    expect(apiServer.requests.map((request) => request.headers["idempotency-key"])).toEqual([
      "K",
      "K",
      "K",
    ]);
  });

  test.each([
    [503, {}, 3],
    [500, {}, 1],
    [429, { "Retry-After": "3600" }, 1],
  ])("stops retrying %i %j after %i requests", async (status, headers, requestCount) => {
    const apiServer = await startStubServer("", status, headers);
    expect(
      (await createOpCaller(apiServer, { ...GET_OP, retry: retryPolicy })()).error?.status,
    ).toBe(status);
    expect(apiServer.requests).toHaveLength(requestCount);
  });
});

test("in-flight Calls of an op never exceed its concurrency", async () => {
  let [activeCount, maxActiveCount] = [0, 0];
  const apiServer = await startLoopbackServer((request) => {
    maxActiveCount = Math.max(maxActiveCount, ++activeCount);
    setTimeout(() => (activeCount--, request.reply({})), 20);
  });
  const callOp = createOpCaller(apiServer, { ...GET_OP, concurrency: 2 });
  await Promise.all(Array.from({ length: 8 }, () => callOp()));
  expect(apiServer.requests).toHaveLength(8);
  expect(maxActiveCount).toBeLessThanOrEqual(2);
});

describe("OAuth client credentials", () => {
  const oauthConfig = {
    tokenUrl: "https://api.invalid/token",
    clientId: "my-app",
    clientSecret: "{secret.KEY}",
    scope: "pay",
  };
  const JSON_HEADERS = { "Content-Type": "application/json" };

  test("share one token, renew it after a 401, and mask it", async () => {
    let [issuedCount, validTokenNumber] = [0, 1];
    const apiServer = await startLoopbackServer(({ url, headers, reply }) => {
      if (url === "/token")
        reply(
          { access_token: `tok-${++issuedCount}`, token_type: "Bearer", expires_in: 3600 },
          200,
          JSON_HEADERS,
        );
      else
        reply(
          { echo: headers.authorization },
          headers.authorization === `Bearer tok-${validTokenNumber}` ? 200 : 401,
        );
    });
    const callOp = createOpCaller(apiServer, GET_OP, { oauth: oauthConfig });
    const maskedResult = { output: { echo: "Bearer [secret token]" } };
    expect(await Promise.all([callOp(), callOp(), callOp()])).toEqual([
      maskedResult,
      maskedResult,
      maskedResult,
    ]);
    expect(apiServer.requests[0]).toMatchObject({
      body: "scope=pay&grant_type=client_credentials",
      headers: { authorization: `Basic ${btoa("my-app:top-secret")}` },
    });
    validTokenNumber = 2;
    expect(await Promise.all([callOp(), callOp()])).toEqual([maskedResult, maskedResult]);
    expect(issuedCount).toBe(2);
  });

  test("do not delay an abort while the token request is pending", async () => {
    const [unresponsiveServer, controller] = [await startLoopbackServer(), new AbortController()];
    const pendingCall = createOpCaller(unresponsiveServer, GET_OP, { oauth: oauthConfig })(
      {},
      { callTime: 1e7 },
      controller.signal,
    );
    await unresponsiveServer.waitForRequest(0);
    controller.abort();
    await expect(pendingCall).rejects.toMatchObject({ outcome: "stopped" });
  });

  test("with an oversized token response fail the Call", async () => {
    const token = { access_token: "x".repeat(1 << 20), token_type: "Bearer" };
    const { error } = await createOpCaller(
      await startStubServer(token, 200, JSON_HEADERS),
      GET_OP,
      { oauth: oauthConfig },
    )();
    expect(error.message).toContain("its answer is longer than 1048576 bytes");
  });

  test("that are rejected fail the Call, which is not sent", async () => {
    const apiServer = await startStubServer(
      { error: "invalid_client top-secret" },
      400,
      JSON_HEADERS,
    );
    const { error } = await createOpCaller(apiServer, GET_OP, { oauth: oauthConfig })();
    expect(error).toMatchObject({
      status: 400,
      message: expect.stringContaining("invalid_client [secret KEY]"),
    });
    expect(apiServer.requests).toHaveLength(1);
  });
});
