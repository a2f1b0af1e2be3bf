import { once } from "node:events";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { validate } from "@scalar/openapi-parser";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { runCli } from "../cli/testing/run-cli";
import { requestServer, createCountersWorkspace, spawnServer } from "./testing/server-fixture";

const directory = createCountersWorkspace();
const issueToken = async (principal: string) =>
  (await runCli(directory, ["token", principal])).stdout.trim();
const [writerToken, readerToken] = [await issueToken("writer"), await issueToken("reader")];
const server = await spawnServer(
  directory,
  "--caps",
  "Counter.*",
  "--message-bytes",
  "5000",
  "--sessions",
  "2",
);
const { url } = server;
afterAll(async () => {
  await server.stop();
  rmSync(directory, { recursive: true });
});

const getCounterValue = async (id: string) =>
  (
    await requestServer(`${url}/sys/query`, readerToken, {
      expression: `Counter.get('${id}').value`,
    })
  ).body.value;
const runRemoteShell = (token: string, stdin: string, ...options: string[]) =>
  runCli(directory, ["shell", "--remote", url, ...options], {
    stdin,
    env: { RINGSIDE_TOKEN: token },
  });

async function connectShell(baseUrl: string, token: string, headers = {}) {
  const socket = new WebSocket(`${baseUrl}/sys/shell`, {
    headers: { authorization: `Bearer ${token}`, ...headers },
  });
  onTestFinished(async () => {
    if (socket.readyState !== WebSocket.OPEN) return;
    socket.close();
    await once(socket, "close");
  });
  const receiveMessage = async () => JSON.parse(String((await once(socket, "message"))[0]));
  const sendMessage = (message: object) => socket.send(JSON.stringify(message));
  return { socket, sendMessage, receiveMessage, hello: await receiveMessage() };
}

test.each([
  [["serve"], "--caps"],
  [["serve", "--caps", "*", "--engine", "native", "--port", "0"], "native"],
  [["serve", "--caps", "*", "--as", "writer"], "--as"],
  [["token", "owner"], "A remote caller cannot be owner"],
  [["shell", "--remote", url, "--as", "owner"], "cannot set --as"],
  [["shell", "--remote", url, "--engine", "native"], "cannot set --engine"],
  [["shell", "--remote", url, "--caps", "*"], "cannot set --caps"],
  [
    ["shell", "--ssh-principals", "--caps", "*", "--engine", "native"],
    "does not accept --engine native",
  ],
])("invalid arguments are a usage error: $1", async (argv, expectedMessage) => {
  // If the arguments were accepted, the aborted signal would end the command with a different exit
  // code.
  expect(await runCli(directory, argv, { signal: AbortSignal.abort() })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(expectedMessage),
  });
});

describe("Acts", () => {
  test("a preview changes nothing until it is applied by its id, once", async () => {
    const previewResponse = await requestServer(`${url}/sys/act/add`, writerToken, { id: "a" });
    expect(previewResponse).toMatchObject({
      status: 200,
      body: { value: 1, applied: false, principal: "writer" },
    });
    expect(await getCounterValue("a")).toBe(0);
    const applyPreview = (token: string) =>
      requestServer(`${url}/sys/apply/${previewResponse.body.id}`, token, {});
    expect((await applyPreview(readerToken)).status).toBeGreaterThanOrEqual(400);
    expect(await applyPreview(writerToken)).toMatchObject({ status: 200, body: { applied: true } });
    expect(await applyPreview(writerToken)).toMatchObject({ status: 200, body: { applied: true } });
    expect(await getCounterValue("a")).toBe(1);

    const writerHistory = await requestServer(`${url}/sys/records`, writerToken);
    expect(writerHistory.body.records).toContainEqual(
      expect.objectContaining({ id: previewResponse.body.id }),
    );
    expect((await requestServer(`${url}/sys/records`, readerToken)).body.records).toEqual([]);
    expect(
      JSON.stringify(
        (await requestServer(`${url}/sys/records/${previewResponse.body.id}`, readerToken)).body,
      ),
    ).not.toContain("hush");
  });

  test("apply=true requires an Idempotency-Key, and retries with it commit once", async () => {
    const applyAct = (headers = {}) =>
      requestServer(`${url}/sys/act/add?apply=true`, writerToken, { id: "b" }, headers);
    expect((await applyAct()).status).toBe(400);
    const responses = await Promise.all([1, 2, 3].map(() => applyAct({ "idempotency-key": "k" })));
    expect(new Set(responses.map(({ body }) => body.id)).size).toBe(1);
    expect(await getCounterValue("b")).toBe(1);
  });

  test.each<[string, string, unknown, number]>([
    ["a refused Act", "act/add", { id: "a", by: -1 }, 422],
    ["an input of the wrong type", "act/add", { id: "a", by: "1" }, 400],
    ["an unsafe integer", "act/add", '{"id": "a", "by": 9007199254740993}', 400],
    [
      "an unsafe integer in a json input",
      "act/add",
      '{"id": "a", "note": [9007199254740993]}',
      400,
    ],
    ["an engine parameter", "act/add?engine=native", { id: "a" }, 400],
    ["a snapshot beyond --caps", "act/close", { id: "a" }, 403],
    ["a revert", "act/history.revert", { act: "close@0" }, 403],
    ["an invalid page cursor", "records?after=nothing", undefined, 400],
    ["a page cursor beyond the journal", "records?after=00000000009999/applied", undefined, 400],
    ["text that is not JSON", "act/add", "{", 400],
    ["a setting", "act/add?as=owner", { id: "a" }, 400],
    ["a setting in a query", "query", { expression: "1", principal: "owner" }, 400],
    ["a block that was not checked", "act/shell.block", { source: "export default () => 1" }, 403],
    ["a name that is not exported", "act/nothing", {}, 403],
    ["a body over the size limit", "act/add", { id: "a".repeat(6000) }, 413],
    ["an unknown record", "records/nothing", undefined, 404],
    ["an unknown route", "nothing", undefined, 404],
  ])("%s returns the expected status and a problem", async (_, path, body, status) => {
    const response = await requestServer(
      `${url}/sys/${path}`,
      path === "act/nothing" ? readerToken : writerToken,
      body,
    );
    expect(response).toMatchObject({ status, body: { errors: [{ message: expect.any(String) }] } });
  });
});

describe("authentication and rate limiting", () => {
  test("health needs no token, and other routes require a valid one", async () => {
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(await requestServer(`${url}/health`)).toMatchObject({
      status: 200,
      body: { status: "ok" },
    });
    expect((await requestServer(`${url}/sys/records`)).status).toBe(401);
    expect((await requestServer(`${url}/sys/records`, `${writerToken}x`)).status).toBe(401);
    expect(await runRemoteShell("wrong", "1")).toMatchObject({
      code: 77,
      stderr: expect.stringContaining("RINGSIDE_TOKEN"),
    });
  });

  test("a request with an h2c upgrade header gets an HTTP/1.1 response", async () => {
    const headers = {
      authorization: `Bearer ${readerToken}`,
      connection: "Upgrade",
      upgrade: "h2c",
    };
    const clientRequest = request(`${url}/sys/query`, { method: "POST", headers, agent: false });
    const [response] = await once(clientRequest.end('{"expression": "1 + 1"}'), "response");
    expect(await json(response)).toEqual({ value: 2 });
  });

  test("a cross-origin request is rejected, even with a token", async () => {
    for (const origin of ["https://elsewhere.example", "null"]) {
      expect(
        (await requestServer(`${url}/sys/records`, writerToken, undefined, { origin })).status,
      ).toBe(403);
      await expect(connectShell(url, writerToken, { origin })).rejects.toThrow("403");
    }
  });

  test("a revoked token is rejected immediately, including in an open shell", async () => {
    const token = await issueToken("reader");
    const shell = await connectShell(url, token);
    expect(await runCli(directory, ["token", "--revoke", token])).toMatchObject({ code: 0 });
    expect((await requestServer(`${url}/sys/records`, token)).status).toBe(401);
    shell.sendMessage({ id: 1, type: "enter", text: "1" });
    expect(await shell.receiveMessage()).toMatchObject({ answer: { outcome: "denied" } });
    expect((await requestServer(`${url}/sys/records`, readerToken)).status).toBe(200);
    expect((await runCli(directory, ["token", "--list"])).json()).toHaveLength(2);
  });

  test("no token is stored or logged", () => {
    const stateDirectory = join(directory, ".ringside");
    const files = readdirSync(stateDirectory).filter((name) => name.startsWith("journal"));
    const storedText = [
      server.getLog(),
      ...files.map((name) => readFileSync(join(stateDirectory, name), "latin1")),
    ].join();
    expect(storedText).toContain("token/");
    expect(storedText).not.toContain(writerToken);
    const logEvents = server
      .getLog()
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(logEvents).toContainEqual(expect.objectContaining({ event: "request", status: 401 }));
  });

  test("the rate limit is per principal", async () => {
    const rateLimitedServer = await spawnServer(directory, "--caps", "Counter.read", "--rate", "2");
    onTestFinished(() => rateLimitedServer.stop().then(() => {}));
    const burstResponses = await Promise.all(
      Array.from({ length: 60 }, () =>
        requestServer(`${rateLimitedServer.url}/sys/records`, writerToken),
      ),
    );
    expect(burstResponses.find(({ status }) => status === 429)?.headers.get("retry-after")).toBe(
      "1",
    );
    expect((await requestServer(`${rateLimitedServer.url}/sys/records`, readerToken)).status).toBe(
      200,
    );

    const invalidTokenResponses = await Promise.all(
      Array.from({ length: 60 }, (_, requestIndex) =>
        requestServer(`${rateLimitedServer.url}/sys/records`, `guess${requestIndex}`),
      ),
    );
    expect(new Set(invalidTokenResponses.map(({ status }) => status))).toEqual(new Set([401, 429]));
    expect((await requestServer(`${rateLimitedServer.url}/sys/records`, readerToken)).status).toBe(
      200,
    );
  });
});

test("--caps is a ceiling on every entry point", async () => {
  const actResponse = await requestServer(
    `${url}/sys/act/add?apply=true`,
    writerToken,
    { id: "d" },
    { "idempotency-key": "d" },
  );
  expect(JSON.stringify(actResponse.body)).toContain("hush");
  const restrictedServer = await spawnServer(directory, "--caps", "history.*");
  onTestFinished(() => restrictedServer.stop().then(() => {}));
  const sendSysRequest = (path: string, body?: object, key = "new") =>
    requestServer(`${restrictedServer.url}/sys/${path}`, writerToken, body, {
      "idempotency-key": key,
    });

  for (const path of ["act/add", "act/add?apply=true", "act/close?apply=true"])
    expect((await sendSysRequest(path, { id: "d" })).body.outcome, path).toBe("denied");
  expect((await sendSysRequest("query", { expression: "size(Counter)" })).body.outcome).toBe(
    "denied",
  );
  for (const { status, body } of [
    await sendSysRequest(`records/${actResponse.body.id}`),
    await sendSysRequest(`apply/${actResponse.body.id}`, {}),
    await sendSysRequest("act/add?apply=true", { id: "d" }, "d"),
  ]) {
    expect([status, body.edits, body.value]).toEqual([200, [], null]);
  }
  const stdin = 'Counter.get("d")';
  for (const shellArgs of [
    ["--remote", restrictedServer.url, "--token", writerToken],
    ["--as", "writer", "--caps", "history.*"],
  ])
    expect(await runCli(directory, ["shell", "--apply", ...shellArgs], { stdin })).toMatchObject({
      code: 77,
      stdout: "",
    });
  expect(await getCounterValue("d")).toBe(1);
});

describe("the shell over a WebSocket", () => {
  test("retains bindings, applies, and exits with the first failure's code", async () => {
    const script =
      'const id = "c"\n\nawait act.add({ id })\n:apply\nCounter.get(id).value\n\nCounter.delete(id)\n\n"late"';
    expect(await runRemoteShell(writerToken, script)).toMatchObject({ code: 65, stdout: "1\n1\n" });
    expect(
      await runRemoteShell(writerToken, 'await act.add({ id: "c" })', "--apply"),
    ).toMatchObject({
      code: 0,
    });
    expect(await getCounterValue("c")).toBe(2);
  });

  test("limits message size and session count, and rejects invalid messages", async () => {
    expect(await runRemoteShell(readerToken, `"${"x".repeat(6000)}"`)).toMatchObject({ code: 78 });
    const [firstShell] = [
      await connectShell(url, writerToken),
      await connectShell(url, writerToken),
    ];
    expect(await runRemoteShell(writerToken, "1")).toMatchObject({
      code: 78,
      stderr: expect.stringContaining("2 shells"),
    });
    firstShell.sendMessage({ id: 1, type: "enter", text: "1", principal: "owner" });
    expect((await once(firstShell.socket, "close"))[0]).toBe(1008);
  });

  test("matches the protocol 1 fixture", async () => {
    const { hello, exchanges } = JSON.parse(
      readFileSync("src/server/fixtures/protocol.v1.json", "utf8"),
    );
    const shell = await connectShell(url, readerToken, { "ringside-protocol": "1" });
    expect(shell.hello).toEqual(hello);
    for (const { sent: requests, received: expectedResponse } of exchanges) {
      for (const message of requests) shell.sendMessage(message);
      expect(await shell.receiveMessage()).toMatchObject(expectedResponse);
    }
  });
});

test("the OpenAPI document is valid, and describes only the caller's exports", async () => {
  const [writerDocument, readerDocument] = await Promise.all(
    [writerToken, readerToken].map(
      async (token) => (await requestServer(`${url}/sys/openapi.json`, token)).body,
    ),
  );
  expect(await validate(writerDocument)).toMatchObject({ valid: true });
  expect(
    writerDocument.paths["/sys/act/add"].post.requestBody.content["application/json"].schema,
  ).toMatchObject({
    required: ["id"],
    properties: { by: { type: "integer", default: 1 } },
  });
  expect(Object.keys(readerDocument.components.schemas.Counter.properties)).toEqual([
    "id",
    "value",
  ]);
  expect(JSON.stringify(readerDocument)).not.toMatch(/sys\/act|secret/);
});

test("probe reports the version and the limits, and with a token the capabilities", async () => {
  const anonymousInfo = (await runCli(directory, ["probe", url])).json();
  expect(anonymousInfo).toMatchObject({ protocol: 1, limits: { time: 10, sessions: 2 } });
  expect(JSON.stringify(anonymousInfo)).not.toContain("Counter");
  expect((await runCli(directory, ["probe", url, "--token", readerToken])).json()).toMatchObject({
    caps: ["Counter.*"],
    caller: { principal: "reader", exports: ["Counter.read"] },
  });
});

test("a protocol version mismatch is reported by both the server and the client", async () => {
  const oldClientResponse = await requestServer(`${url}/sys/info`, undefined, undefined, {
    "ringside-protocol": "0",
  });
  expect(oldClientResponse).toMatchObject({
    status: 426,
    body: {
      errors: [{ message: "Protocol version mismatch: the server uses 1, and the client uses 0." }],
    },
  });

  const newerServer = createServer((_, response) =>
    response.writeHead(426, { "ringside-protocol": "2" }).end(),
  );
  await once(newerServer.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void newerServer.close());
  const newerServerUrl = `http://127.0.0.1:${(newerServer.address() as AddressInfo).port}`;
  for (const argv of [
    ["probe", newerServerUrl],
    ["shell", "--remote", newerServerUrl],
  ]) {
    expect(await runCli(directory, argv)).toMatchObject({
      code: 65,
      stderr: expect.stringContaining("the server uses 2, and the client uses 1"),
    });
  }
});

test("a shutdown completes in-flight requests, closes shells, and exits with 0", async () => {
  const stoppingServer = await spawnServer(directory, "--caps", "*");
  const shell = await connectShell(stoppingServer.url, writerToken);
  shell.sendMessage({ id: 1, type: "enter", text: "let n = 0; while (n < 3e6) n++; n" });
  shell.socket.ping();
  await once(shell.socket, "pong");
  const [response, [closeCode], exitCode] = await Promise.all([
    shell.receiveMessage(),
    once(shell.socket, "close"),
    stoppingServer.stop(),
  ]);
  expect([response.answer.value, closeCode, exitCode]).toEqual([3e6, 1001, 0]);
});
