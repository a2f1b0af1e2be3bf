import {
  isList,
  isObject,
  findUnsafeInteger,
  parseJson,
  isJson,
  type CallResult,
  type Json,
  type Op,
  type Type,
} from "../../kernel-sim";
import type { HttpReply } from "./send-request";
import type { SecretStore } from "./secrets";

const MAX_ERROR_BODY_LENGTH = 64 * 1024;

/** Converts a response to the Call's result, with secrets masked and undeclared fields removed. */
export function toCallResult(op: Op, reply: HttpReply, secretStore: SecretStore): CallResult {
  const { status, text } = reply;
  const parsedBody = tryParseJson(text);
  const createFailure = (reason: string): CallResult => {
    const isCompleteJson = parsedBody !== undefined && text.length <= MAX_ERROR_BODY_LENGTH;
    const body = isCompleteJson
      ? secretStore.scrub(parsedBody)
      : secretStore.scrubText(text).slice(0, MAX_ERROR_BODY_LENGTH);
    const message = secretStore.scrubText(`${op.name} ${reason}`);
    return { error: { status, message, ...(text !== "" && { body }) } };
  };

  // A browser reports an unfollowed redirect as status 0.
  if (status === 0 || (status >= 300 && status < 400)) {
    return createFailure(
      "was answered with a redirect, which is never followed. Write the final URL.",
    );
  }
  if (status >= 400)
    return createFailure(`was answered with ${`${status} ${reply.statusText}`.trim()}.`);
  if (op.output === undefined) return { output: null };

  const bodyType = getBodyType(op);
  const isText = bodyType?.type === "string" && typeof parsedBody !== "string";
  const body = isText ? text : text.trim() === "" ? null : parsedBody;
  if (body === undefined) return createFailure("was answered with something that is not JSON.");
  const unsafeInteger = !isText && bodyType && findUnsafeInteger(bodyType, text);
  if (unsafeInteger) {
    const fieldPath = ["output", ...unsafeInteger.path].join(".");
    return createFailure(
      `gave an integer too large to hold exactly at ${fieldPath}. Declare it as a string.`,
    );
  }
  return {
    output: secretStore.scrub(
      pickDeclaredProps(op.output, mergeResponseHeaders(op, body, reply.headers)),
    ),
  };
}

/**
 * Returns the `Retry-After` delay in seconds, or `undefined` if the header is missing or invalid.
 */
export function parseRetryAfter(headers: Headers): number | undefined {
  const headerValue = headers.get("Retry-After") ?? "";
  const delaySeconds = /^\d+(\.\d+)?$/.test(headerValue)
    ? Number(headerValue)
    : (Date.parse(headerValue) - Date.now()) / 1000;
  return Number.isNaN(delaySeconds) ? undefined : Math.max(0, delaySeconds);
}

function tryParseJson(text: string): Json | undefined {
  try {
    const value = parseJson(text);
    return isJson(value) ? value : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function getBodyType({ output, http }: Op): Type | undefined {
  if (http?.responseBody === undefined || output?.type !== "props") return output;
  return output.props.get(http.responseBody);
}

function mergeResponseHeaders({ output, http }: Op, body: Json, headers: Headers): Json {
  if (output?.type !== "props" || http === undefined) return body;
  const headerProps = [...(http.responseHeaders ?? [])].map(([prop, header]) => {
    const text = headers.get(header);
    const type = output.props.get(prop)?.type ?? "string";
    const isTyped = ["number", "integer", "decimal", "boolean"].includes(type);
    return [prop, text !== null && isTyped ? (tryParseJson(text) ?? text) : text] as const;
  });
  const bodyProps = http.responseBody === undefined ? (body ?? {}) : { [http.responseBody]: body };
  return isObject(bodyProps) ? { ...bodyProps, ...Object.fromEntries(headerProps) } : body;
}

function pickDeclaredProps(type: Type, value: Json): Json {
  if (type.type === "list" && isList(value))
    return value.map((item) => pickDeclaredProps(type.of, item));
  if (type.type !== "props" || !isObject(value)) return value;
  const declaredProps = [...type.props].filter(([name]) => Object.hasOwn(value, name));
  return Object.fromEntries(
    declaredProps.map(([propName, propType]) => [
      propName,
      pickDeclaredProps(propType, value[propName] ?? null),
    ]),
  );
}
