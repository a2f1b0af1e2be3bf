import {
  Halt,
  isList,
  isObject,
  getOwnProperty,
  formatValueForError,
  type Fields,
  type HttpBinding,
  type Type,
  type Json,
  type JsonObject,
} from "../../kernel-sim";

/** The exact request that a live Call sends, except that each secret appears as `{secret.NAME}`. */
export interface LiveRequest {
  readonly op: string;
  readonly method: string;
  readonly url: string;
  readonly headers: readonly (readonly [name: string, value: string])[];
  readonly body?: string;
}

export interface RequestParts {
  readonly op: string;
  readonly http: HttpBinding;
  readonly fields: Fields;
  readonly input: JsonObject;
  readonly key?: string;
  readonly baseUrl?: string;
}

/** Returns a secret's value. Without a resolver, secret placeholders are left unchanged. */
export type SecretResolver = (name: string) => string;

const PLACEHOLDER_PATTERN = /\{(secret\.)?([\w-]+)\}/g;
export const ORIGIN_PATTERN = /^https?:\/\/[^/?#]+/i;

/** Substitutes in a single pass, so that an input that looks like a placeholder is not expanded. */
export function fillTemplate(
  template: string,
  input: JsonObject,
  resolveSecret?: SecretResolver,
  encodeText = (text: string): string => text,
): string {
  return template.replace(
    PLACEHOLDER_PATTERN,
    (placeholder, isSecret: string | undefined, name: string) => {
      if (!isSecret) return encodeText(toText(getOwnProperty(input, name) ?? ""));
      return resolveSecret ? encodeText(resolveSecret(name)) : placeholder;
    },
  );
}

export function buildRequest(
  requestParts: RequestParts,
  resolveSecret?: SecretResolver,
): LiveRequest {
  const { op, http, fields, input, key } = requestParts;
  if (http.method === "GET" && http.body !== undefined)
    throw createUnsendableError(
      op,
      "a GET request cannot have a `body`",
      "Remove `body`, or use another `method`.",
    );
  const presentInputs = omitUnsetProps({ type: "props", props: fields }, input) as JsonObject;
  const urlInputNames = findInputNames([http.url]);
  const headerInputNames = findInputNames(http.headers.values());
  const remainingInputs = Object.entries(presentInputs).filter(
    ([name]) => !urlInputNames.has(name) && !headerInputNames.has(name),
  );
  const hasBody = http.method !== "GET" && http.method !== "DELETE";
  const isQueryInput = (name: string): boolean =>
    name !== http.body && (!hasBody || http.body !== undefined || !!http.query?.includes(name));

  const headers = new Map([["accept", ["Accept", "application/json"] as const as Header]]);
  const setHeader = (name: string, value: string): void =>
    void headers.set(name.toLowerCase(), [name, validateHeaderValue(op, name, value)]);
  const bodyValue =
    http.body === undefined
      ? Object.fromEntries(remainingInputs.filter(([name]) => !isQueryInput(name)))
      : getOwnProperty(presentInputs, http.body);
  const body =
    bodyValue !== undefined && (hasBody || http.body !== undefined)
      ? JSON.stringify(bodyValue)
      : undefined;
  if (body !== undefined) setHeader("Content-Type", "application/json");
  if (key !== undefined) setHeader("Idempotency-Key", key);
  for (const [name, template] of http.headers) {
    const isOmitted = [...findInputNames([template])].some(
      (inputName) => getOwnProperty(input, inputName) === null,
    );
    if (!isOmitted) setHeader(name, fillTemplate(template, input, resolveSecret));
  }

  const url = buildUrl(
    requestParts,
    remainingInputs.filter(([name]) => isQueryInput(name)),
    resolveSecret,
  );
  return { op, method: http.method, url, headers: [...headers.values()], body };
}

export function isBaseUrl(text: string): boolean {
  return /^https?:\/\/[^?#@{}]+$/i.test(text) && URL.canParse(text);
}

/** Returns `url` with its origin replaced by `baseUrl`, which may include a path. */
export function replaceOrigin(url: string, baseUrl: string | undefined): string {
  if (baseUrl === undefined) return url;
  if (isBaseUrl(baseUrl)) return url.replace(ORIGIN_PATTERN, () => baseUrl.replace(/\/+$/, ""));
  throw new Halt("invalid", {
    code: "bad-base-url",
    message: "A driver's base URL must be http or https, with no password, query or fragment.",
    fix: "Use a URL such as https://staging.example.com or http://localhost:8080.",
  });
}

type Header = readonly [name: string, value: string];

function buildUrl(
  { op, http, input, baseUrl }: RequestParts,
  query: readonly (readonly [string, Json])[],
  resolveSecret: SecretResolver | undefined,
): string {
  if (ORIGIN_PATTERN.exec(http.url)?.[0].includes("{") !== false) {
    throw createUnsendableError(op, "the host in its `url` must be a literal, with no placeholder");
  }
  const encodeText = (text: string): string => {
    if (/\p{Surrogate}/u.test(text))
      throw createUnsendableError(op, "an input is not well-formed Unicode");
    return encodeURIComponent(text);
  };
  const [path = "", ...querySegments] = replaceOrigin(http.url, baseUrl)
    .replace(/#.*/, "")
    .split("?");
  const pathSegments = path.split("/").map((segmentTemplate) => {
    const segment = fillTemplate(segmentTemplate, input, resolveSecret, encodeText);
    // An empty, `.` or `..` segment changes the resource that the path names, even if it is
    // encoded.
    if (segment === segmentTemplate || !/^\.{0,2}$/.test(segment)) return segment;
    throw createUnsendableError(
      op,
      `${formatValueForError(segment)} is not a valid value for ${segmentTemplate} in the URL path`,
    );
  });
  const queryPairs = query.flatMap(([name, value]) =>
    (isList(value) ? value : [value])
      .filter((item) => item !== null)
      .map((item) => `${encodeText(name)}=${encodeText(toText(item))}`),
  );
  const queryString = [
    fillTemplate(querySegments.join("?"), input, resolveSecret, encodeText),
    ...queryPairs,
  ]
    .filter(Boolean)
    .join("&");
  return pathSegments.join("/") + (queryString && `?${queryString}`);
}

/**
 * An omitted optional prop has been normalized to `null`, and sending that would clear the field.
 */
function omitUnsetProps(type: Type, value: Json): Json {
  if (type.type === "list" && isList(value))
    return value.map((item) => omitUnsetProps(type.of, item));
  if (type.type !== "props" || !isObject(value)) return value;
  const entries = [...type.props].flatMap(([name, prop]) => {
    const propValue = getOwnProperty(value, name) ?? null;
    return propValue === null && prop.optional
      ? []
      : [[name, omitUnsetProps(prop, propValue)] as const];
  });
  return Object.fromEntries(entries);
}

function validateHeaderValue(op: string, name: string, value: string): string {
  if (/^[\t\x20-\x7e\xa0-\xff]*$/.test(value)) return value;
  throw createUnsendableError(
    op,
    `its ${name} header would contain a line break or a character outside Latin-1`,
  );
}

function findInputNames(templates: Iterable<string>): Set<string> {
  const placeholderMatches = [...templates].flatMap((template) => [
    ...template.matchAll(PLACEHOLDER_PATTERN),
  ]);
  return new Set(
    placeholderMatches.flatMap(([, isSecret, name]) => (isSecret ? [] : (name ?? []))),
  );
}

function toText(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

function createUnsendableError(
  op: string,
  reason: string,
  fix = "Change the input, or move it to the request's body.",
): Halt {
  return new Halt("failed", {
    code: "call-unsendable",
    message: `${op} was not sent: ${reason}.`,
    fix,
  });
}
