import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const BANK_SECRET = "the-bank's-own-secret";
const TOKEN = "a-token-for-today";

/** `silence` makes the payment and never answers, which is the case that pays twice elsewhere. */
type Trouble = 429 | 500 | "silence";

/** A bank on loopback that pays once for each idempotency key. Each invoice meets its troubles in turn. */
export async function startBank(troubles: Record<string, Trouble[]>) {
  const requests: string[] = [];
  const payments = new Map<string, { reference: string; amount: number; paymentId: string }>();

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, "http://bank");
    const reply = (status: number, body: unknown, headers = {}) =>
      response
        .writeHead(status, { "Content-Type": "application/json", ...headers })
        .end(JSON.stringify(body));

    if (url.pathname === "/oauth/token") {
      const credentials = decodeURIComponent(
        atob(request.headers.authorization.slice("Basic ".length)),
      );
      if (credentials !== `payables:${BANK_SECRET}`) return reply(401, { error: "invalid_client" });
      return reply(200, { access_token: TOKEN, token_type: "bearer", expires_in: 3600 });
    }
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return reply(401, {});

    if (url.pathname === "/statement") {
      const page = Number(url.searchParams.get("page"));
      const entries = [...payments.values()].map((payment) => ({
        ...payment,
        clearedOn: "2026-07-06",
      }));
      const next = 3 * (page + 1) < entries.length ? { "X-Next-Page": page + 1 } : {};
      return reply(200, entries.slice(3 * page, 3 * page + 3), next);
    }

    const { reference, amount } = await json(request);
    requests.push(reference);
    const trouble = troubles[reference]?.shift();
    if (typeof trouble === "number") return reply(trouble, {}, { "Retry-After": 0 });
    const key = String(request.headers["idempotency-key"] ?? crypto.randomUUID());
    if (!payments.has(key))
      payments.set(key, { reference, amount, paymentId: `P${payments.size + 1}` });
    if (trouble === "silence") server.emit("silence");
    else reply(200, payments.get(key));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The invoice of each request to pay, in order. */
    requests,
    paid: () => [...payments.values()].map(({ reference, amount }) => [reference, amount]),
    fallsSilent: () => once(server, "silence"),
    token: TOKEN,
  };
}
