import type { JsonObject, Type } from "../../kernel-sim";
import { NAME_PATTERNS, serializeFields, serializeType } from "../../kernel-sim/grammar";
import { findUnusedName } from "../../recipes/edits";
import {
  UnsupportedOperationError,
  toNode,
  toNodeList,
  requireResolvedNode,
  toNonEmptyString,
  type OpenApiNode,
} from "./document";
import { toCamelCaseIdentifier } from "./names";
import { buildMockValue, convertSchemaToType } from "./schema-type";
import type { OperationCredentials } from "./security";

export interface OpenApiOperation {
  readonly method: string;
  /** The server URL and the path, with its `{placeholders}`. */
  readonly url: string;
  /** The Operation Object, with the path's parameters before its own. */
  readonly definition: OpenApiNode;
  readonly credentials: OperationCredentials;
}

const SUPPORTED_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];
/** The driver sets these itself. */
const DRIVER_MANAGED_HEADERS = ["accept", "content-type", "authorization", "idempotency-key"];

/**
 * Builds an op's declaration for `ringside.yaml`. Calls `onOmittedPart` for each optional part that
 * is unsupported.
 */
export function buildOpDeclaration(
  operation: OpenApiOperation,
  onOmittedPart: (partDescription: string) => void,
): JsonObject {
  const { method, definition, credentials } = operation;
  if (!SUPPORTED_METHODS.includes(method))
    throw new UnsupportedOperationError(`a driver cannot send ${method}`);
  const handleUnsupportedPart = (partDescription: string, isRequired: unknown): void => {
    if (isRequired === true)
      throw new UnsupportedOperationError(`a driver cannot send ${partDescription}`);
    onOmittedPart(partDescription);
  };
  const hasBody = method !== "GET" && method !== "DELETE";
  const input = new Map<string, Type>();
  const headers = new Map(credentials.headers);
  const query: string[] = [];
  let { url } = operation;

  for (const parameter of getParameters(definition)) {
    const name = toNonEmptyString(parameter.name) ?? "";
    const location = toNonEmptyString(parameter.in) ?? "unspecified";
    if (
      location === "header" &&
      (headers.has(name) || DRIVER_MANAGED_HEADERS.includes(name.toLowerCase()))
    )
      continue;
    const type = parameter.schema
      ? convertSchemaToType(parameter.schema, "input")
      : ({ type: "string" } as const);
    const isRequiredParameter = location === "path" || parameter.required === true;
    const addInput = (inputName: string): string => {
      input.set(inputName, isRequiredParameter ? type : { ...type, optional: true });
      return inputName;
    };
    const isRepeated = type.type === "list" && location === "query" && isExploded(parameter);
    const isScalar = !["list", "props", "json"].includes((isRepeated ? type.of : type).type);
    if (
      isScalar &&
      location === "query" &&
      !input.has(name) &&
      NAME_PATTERNS.any.pattern.test(name)
    ) {
      query.push(addInput(name));
    } else if (isScalar && location === "path") {
      url = url.replaceAll(
        `{${name}}`,
        `{${addInput(findUnusedName(toCamelCaseIdentifier(name, "part"), input.keys()))}}`,
      );
    } else if (isScalar && location === "header" && /^[a-z][\w.-]*$/i.test(name)) {
      headers.set(
        name,
        `{${addInput(findUnusedName(toCamelCaseIdentifier(name, "header"), input.keys()))}}`,
      );
    } else {
      handleUnsupportedPart(`its ${location} parameter ${name}`, isRequiredParameter);
    }
  }
  for (const [, placeholder = ""] of url.matchAll(/\{([^{}]*)\}/g)) {
    if (!input.has(placeholder))
      throw new UnsupportedOperationError(`its path has the undeclared parameter {${placeholder}}`);
  }

  let body: string | undefined;
  const requestBody = requireResolvedNode(definition.requestBody);
  const mediaTypes = Object.keys(toNode(requestBody.content));
  const jsonBody = hasBody ? findJsonContent(requestBody) : undefined;
  if (jsonBody) {
    const type = convertSchemaToType(jsonBody.schema, "input");
    const canFlattenBody =
      type.type === "props" && ![...type.props.keys()].some((key) => input.has(key));
    if (canFlattenBody) for (const [name, prop] of type.props) input.set(name, prop);
    else input.set((body = findUnusedName("body", input.keys())), type);
  } else if (mediaTypes.length > 0) {
    handleUnsupportedPart(
      hasBody ? `its ${mediaTypes[0]} body` : `a body with ${method}`,
      requestBody.required,
    );
  }

  const successResponse = getSuccessResponse(definition);
  const jsonResponse = findJsonContent(successResponse);
  const [otherFormat] = jsonResponse ? [] : Object.keys(toNode(successResponse.content));
  if (otherFormat) onOmittedPart(`its ${otherFormat} response`);
  const output = jsonResponse && convertSchemaToType(jsonResponse.schema, "output");
  const description = (
    toNonEmptyString(definition.summary) ?? toNonEmptyString(definition.description)
  )?.split("\n")[0];
  return {
    ...(description && { description }),
    effect: method === "GET" ? "read" : "write",
    ...(input.size > 0 && { input: serializeFields(input) }),
    ...(output && { output: serializeType(output) }),
    http: {
      method,
      url: [url, credentials.query.join("&")].filter(Boolean).join("?"),
      ...(headers.size > 0 && { headers: Object.fromEntries(headers) }),
      ...(hasBody && query.length > 0 && { query }),
      ...(body && { body }),
    },
    ...(output && { mock: buildMockValue(output, jsonResponse.schema) }),
  };
}

/** An operation's parameter overrides a path parameter with the same `name` and `in`. */
function getParameters(operation: OpenApiNode): Iterable<OpenApiNode> {
  const parameters = toNodeList(operation.parameters).map(requireResolvedNode);
  return new Map(
    parameters.map((parameter) => [
      `${toNonEmptyString(parameter.in)} ${toNonEmptyString(parameter.name)}`,
      parameter,
    ]),
  ).values();
}

/** Whether a list is sent as `tag=a&tag=b`, which is how a driver sends one. */
function isExploded({ explode, style = "form" }: OpenApiNode): boolean {
  return explode === true || (explode === undefined && style === "form");
}

function findJsonContent(message: OpenApiNode): OpenApiNode | undefined {
  const mediaTypeEntries = Object.entries(toNode(message.content));
  const jsonEntry = mediaTypeEntries.find(([mediaType]) =>
    /^(application\/(.+\+)?json|\*\/\*)\b/i.test(mediaType),
  );
  return jsonEntry && toNode(jsonEntry[1]);
}

function getSuccessResponse(operation: OpenApiNode): OpenApiNode {
  const responseEntries = Object.entries(toNode(operation.responses));
  const [, firstResponse] = responseEntries.find(([status]) => status.startsWith("2")) ?? [];
  return requireResolvedNode(firstResponse);
}
