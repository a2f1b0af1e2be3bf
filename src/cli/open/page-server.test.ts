import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { createMemoryJournal } from "../../host";
import { createTempDirectory } from "../testing/run-cli";
import { createServedDirectory } from "./served-directory";
import { servePage } from "./page-server";

async function startTestServer() {
  const parentDirectory = createTempDirectory({
    "shop/ringside.yaml": "format: 1\n",
    "shop/.env": "hush",
    "beside.txt": "hush",
  });
  const pageServer = await servePage(
    createServedDirectory(join(parentDirectory, "shop"), createMemoryJournal()),
    0,
  );
  onTestFinished(pageServer.close);
  const { origin, hash } = new URL(pageServer.url);
  const validHeaders = { origin, authorization: `Bearer ${hash.slice("#key=".length)}` };
  const callMethod = async (name: string, args: unknown[], headers: object = validHeaders) => {
    const clientRequest = request(`${origin}/folder/${name}`, { method: "POST", headers }).end(
      JSON.stringify(args),
    );
    const [response] = await once(clientRequest, "response");
    return { status: response.statusCode, body: await text(response) };
  };
  return { parentDirectory, validHeaders, callMethod };
}

test("a directory request requires the page's key, origin and host", async () => {
  const { validHeaders, callMethod } = await startTestServer();
  const getStatus = async (headers: object) =>
    (await callMethod("read", [["ringside.yaml"]], headers)).status;
  expect(await getStatus(validHeaders)).toBe(200);
  expect(await getStatus({ origin: validHeaders.origin })).toBe(403);
  expect(
    await getStatus({
      ...validHeaders,
      authorization: validHeaders.authorization.replace(/.$/, "x"),
    }),
  ).toBe(403);
  expect(await getStatus({ ...validHeaders, origin: "https://elsewhere.example" })).toBe(403);
  expect(await getStatus({ ...validHeaders, host: "elsewhere.example" })).toBe(403);
});

test("hidden files and paths outside the directory cannot be read or written", async () => {
  const { parentDirectory, callMethod } = await startTestServer();
  for (const path of ["../beside.txt", ".env", join(parentDirectory, "beside.txt")]) {
    expect((await callMethod("read", [[path]])).body).toContain("unsafe-path");
    expect((await callMethod("swap", [[{ path, base: "hush", text: null }]])).body).toContain(
      "unsafe-path",
    );
  }
  expect([
    existsSync(join(parentDirectory, "beside.txt")),
    existsSync(join(parentDirectory, "shop/.env")),
  ]).toEqual([true, true]);
});

test("a swap with a stale base does not overwrite the file", async () => {
  const { parentDirectory, callMethod } = await startTestServer();
  const swapManifest = async (baseText: string) =>
    JSON.parse(
      (await callMethod("swap", [[{ path: "ringside.yaml", base: baseText, text: "new" }]])).body,
    ).value;
  expect(await swapManifest("older")).toEqual(["ringside.yaml"]);
  expect(readFileSync(join(parentDirectory, "shop/ringside.yaml"), "utf8")).toBe("format: 1\n");
  expect(await swapManifest("format: 1\n")).toEqual([]);
  expect(readFileSync(join(parentDirectory, "shop/ringside.yaml"), "utf8")).toBe("new");
});
