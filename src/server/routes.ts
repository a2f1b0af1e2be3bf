import type { HttpBindings } from "@hono/node-server";
import { Hono, type Context } from "hono";
import { z } from "zod";
import type { Session } from "../host";
import {
  BUILT_IN_ACTIONS,
  getAuthority,
  type ActRecord,
  type Fields,
  type Json,
} from "../kernel-sim";
import {
  toErrorResponse,
  buildResponseHeaders,
  logJournalFailures,
  getHttpStatus,
  type ServerLogger,
} from "./responses";
import type { Authenticator } from "./authenticator";
import { withCallerFixes } from "./caller-fixes";
import { createHealthCheck } from "./health";
import { buildOpenApiDocument } from "./openapi";
import { ENDPOINT_PATHS, HttpError, type ServerInfo } from "./protocol";
import { createBadRequestError, readJsonBody } from "./read-body";

interface RouteEnv {
  Bindings: HttpBindings;
  Variables: { principal: string; record?: ActRecord };
}

export interface ServerContext {
  readonly session: Session;
  readonly authenticator: Authenticator;
  readonly info: ServerInfo;
  readonly log: ServerLogger;
  /** Aborted when the shutdown grace period expires. */
  readonly signal: AbortSignal;
}

const ACT_QUERY_SCHEMA = z.strictObject({ apply: z.enum(["true", "false"]).optional() });
const QUERY_BODY_SCHEMA = z.strictObject({
  expression: z.string(),
  at: z.union([z.string(), z.int().min(0)]).optional(),
});
const RECORDS_QUERY_SCHEMA = z.strictObject({
  limit: z.coerce.number().int().min(1).max(1000).optional(),
  after: z.string().optional(),
  action: z.string().optional(),
});

/** Creates the HTTP API. No part of a request can change a session setting. */
export function createHttpApp({
  session,
  authenticator,
  info,
  log,
  signal,
}: ServerContext): Hono<RouteEnv> {
  const checkHealth = createHealthCheck(session, log);
  const app = new Hono<RouteEnv>();
  const readRequestBody = (context: Context<RouteEnv>, inputFields?: Fields): Promise<Json> =>
    readJsonBody(context.env.incoming, info.limits.messageBytes, inputFields);
  /** A commit continues if the client disconnects; any other request is aborted. */
  const getCommitOptions = (context: Context<RouteEnv>) => ({
    principal: context.get("principal"),
    signal,
  });
  const getReadOptions = (context: Context<RouteEnv>) => ({
    principal: context.get("principal"),
    signal: createDisconnectSignal(context),
  });

  app.use(async (context, runNextHandler) => {
    const startTimeMs = performance.now();
    await runNextHandler();
    const [principal, record] = [context.get("principal"), context.get("record")];
    const durationMs = Math.round(performance.now() - startTimeMs);
    const { method, path } = context.req;
    const actLogFields = record && {
      act: record.id,
      outcome: record.outcome,
      applied: record.applied,
    };
    logJournalFailures(record?.errors ?? [], log);
    log("request", {
      method,
      path,
      status: context.res.status,
      principal,
      ...actLogFields,
      ms: durationMs,
    });
  });
  app.use((context, runNextHandler) => {
    authenticator.validateHeaders(context.env.incoming);
    return runNextHandler();
  });

  app.get("/health", async () => {
    await checkHealth();
    return createJsonResponse({ status: "ok" });
  });
  app.get(ENDPOINT_PATHS.info, async (context) => {
    if (context.req.header("authorization") === undefined) return createJsonResponse(info);
    const principal = await authenticator.authenticateRequest(context.env.incoming);
    await session.refreshPosition();
    const { exports } = getAuthority(session.workspace.definitions, principal);
    const { caps } = session.settings;
    return createJsonResponse({
      ...info,
      caps,
      caller: { principal, exports: [...exports] },
    } satisfies ServerInfo);
  });

  app.use("/sys/*", async (context, runNextHandler) => {
    const principal = await authenticator.authenticateRequest(context.env.incoming);
    context.set("principal", principal);
    await runNextHandler();
    // The handler may have switched to a version that removes the principal. Its token is then
    // invalid, and the handler's error would list the declared principals.
    if (!context.res.ok && !session.workspace.definitions.principals.has(principal))
      await authenticator.authenticateRequest(context.env.incoming);
  });
  app.get("/sys/openapi.json", async (context) => {
    await session.refreshPosition();
    return createJsonResponse(
      buildOpenApiDocument(session.workspace.definitions, context.get("principal")),
    );
  });

  app.post("/sys/act/:name", async (context) => {
    const action = context.req.param("name");
    const { apply } = parseRequestData(ACT_QUERY_SCHEMA, context.req.query());
    // This route serves declared Actions. Direct edits are made in the shell.
    if (action === BUILT_IN_ACTIONS.edit || action === BUILT_IN_ACTIONS.revert) {
      throw new HttpError(403, {
        code: "not-exported",
        message: `${action} cannot be run through /sys/act.`,
      });
    }
    const { definitions } = session.workspace;
    const isExported = getAuthority(definitions, context.get("principal")).exports.has(action);
    const input = await readRequestBody(
      context,
      isExported ? definitions.actions.get(action)?.input : undefined,
    );
    const request = { action, input };
    if (apply !== "true")
      return createRecordResponse(
        context,
        (await session.preview(request, getReadOptions(context))).record,
      );
    const idempotencyKey = context.req.header("idempotency-key");
    if (!idempotencyKey || idempotencyKey.length > 255) {
      throw createBadRequestError(
        "apply=true requires an Idempotency-Key header of up to 255 characters.",
        "Use a new key for each Act, and the same key when you retry it.",
      );
    }
    return createRecordResponse(
      context,
      await session.act(request, { ...getCommitOptions(context), idempotencyKey }),
    );
  });
  app.post("/sys/apply/:id", async (context) =>
    createRecordResponse(
      context,
      await session.apply(context.req.param("id"), getCommitOptions(context)),
    ),
  );

  app.post("/sys/query", async (context) => {
    const { expression, at } = parseRequestData(QUERY_BODY_SCHEMA, await readRequestBody(context));
    const { value } = await session.query(expression, { ...getReadOptions(context), at });
    return createJsonResponse({ value });
  });
  app.get("/sys/records", async (context) =>
    createJsonResponse(
      await session.history(
        parseRequestData(RECORDS_QUERY_SCHEMA, context.req.query()),
        getReadOptions(context),
      ),
    ),
  );
  app.get("/sys/records/:id", async (context) =>
    createJsonResponse(await session.record(context.req.param("id"), getReadOptions(context))),
  );

  app.notFound((context) => {
    const message = `No route matches ${context.req.method} ${context.req.path}.`;
    const fix = "GET /sys/openapi.json describes the available routes.";
    throw new HttpError(404, { code: "unknown-route", message, fix });
  });
  app.onError((error) => {
    const errorResponse = toErrorResponse(error, log);
    return createJsonResponse(errorResponse.body, errorResponse.status);
  });
  return app;
}

function createJsonResponse(value: unknown, status = 200): Response {
  return new Response(JSON.stringify(value), { status, headers: buildResponseHeaders(status) });
}

const HTTP_FIXES = {
  "live-write-not-approved": "Send the request with `?apply=true` and an `Idempotency-Key` header.",
};

function createRecordResponse(context: Context<RouteEnv>, record: ActRecord): Response {
  context.set("record", record);
  return createJsonResponse(
    withCallerFixes(record, HTTP_FIXES),
    getHttpStatus(record.outcome, record.errors),
  );
}

function parseRequestData<T>(schema: z.ZodType<T>, rawValue: unknown): T {
  const result = schema.safeParse(rawValue);
  if (result.success) return result.data;
  throw createBadRequestError(
    `Invalid request. ${result.error.issues.map(({ path, message }) => [...path, message].join(": ")).join(". ")}.`,
  );
}

function createDisconnectSignal({ env: { outgoing } }: Context<RouteEnv>): AbortSignal {
  const controller = new AbortController();
  outgoing.once("close", () => outgoing.writableFinished || controller.abort());
  return controller.signal;
}
