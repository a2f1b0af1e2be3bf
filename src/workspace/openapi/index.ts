import { Halt, isObject, type Driver, type JsonObject, type Problem } from "../../kernel-sim";
import { NAME_PATTERNS } from "../../kernel-sim/grammar";
import { findUnusedName, setYamlValue, getYamlValue } from "../../recipes/edits";
import { MANIFEST_FILE } from "../files";
import { loadWorkspace } from "../load";
import { MAX_YAML_LENGTH } from "../yaml/read-yaml";
import {
  UnsupportedOperationError,
  toNode,
  toNodeList,
  readOpenApiDocument,
  toNonEmptyString,
  type OpenApiNode,
} from "./document";
import { toCamelCaseIdentifier } from "./names";
import { buildOpDeclaration } from "./operation";
import { getCredentials } from "./security";

export interface OpenApiOptions {
  /** The driver's name. Default: derived from the document's title. */
  readonly name?: string;
  /** Overrides the document's server URL, including its path. */
  readonly server?: string;
}

export interface ImportedDriver {
  /** The text of `ringside.yaml` with the driver added. */
  readonly manifest: string;
  readonly name: string;
  readonly ops: readonly string[];
  /** The secrets that its live Calls will need. */
  readonly secrets: readonly string[];
  /** One per operation that was skipped (`op-left-out`) or partially imported (`op-incomplete`). */
  readonly notes: readonly Problem[];
}

const HTTP_METHODS = ["get", "post", "put", "patch", "delete", "head", "options", "trace"];

/** Adds a driver, with a mock for each op, from an OpenAPI document. Nothing is fetched. */
export function importOpenApi(
  manifest: string,
  file: string,
  text: string,
  options: OpenApiOptions = {},
): ImportedDriver {
  const document = readOpenApiDocument(file, text);
  const title = toNonEmptyString(toNode(document.info).title);
  const name = chooseDriverName(manifest, options.name, title);
  const ops = new Map<string, JsonObject>();
  const notes: Problem[] = [];
  let oauth: Driver["oauth"];

  for (const [path, item] of Object.entries(toNode(document.paths))) {
    const unresolvedRef = toNonEmptyString(toNode(item).$ref);
    if (unresolvedRef === undefined) continue;
    const message = `${path} is skipped: it refers to ${unresolvedRef}, which is not in this file.`;
    notes.push({ code: "op-left-out", file, message });
  }
  for (const { method, path, definition: operationDefinition } of iterateOperations(document)) {
    const op = findUnusedName(
      toCamelCaseIdentifier(
        toNonEmptyString(operationDefinition.operationId) ?? `${method.toLowerCase()} ${path}`,
        "op",
      ),
      ops.keys(),
    );
    const addNote = (code: string, detail: string): void => {
      notes.push({ code, file, message: `${op} (${method} ${path}) ${detail}.` });
    };
    const serverUrl =
      options.server ?? getServerUrl(operationDefinition.servers ?? document.servers);
    const baseUrl = validateServerUrl(serverUrl, file);
    try {
      const credentials = getCredentials(operationDefinition, document, name, baseUrl);
      if (!credentials)
        throw new UnsupportedOperationError("a driver does not support its security scheme");
      if (oauth && credentials.oauth && oauth.tokenUrl !== credentials.oauth.tokenUrl)
        throw new UnsupportedOperationError("its token URL differs from that of the previous ops");
      const omittedParts: string[] = [];
      const url = baseUrl + path.replace(/^\/?/, "/");
      ops.set(
        op,
        buildOpDeclaration(
          { method, url, definition: operationDefinition, credentials },
          (omittedPart) => omittedParts.push(omittedPart),
        ),
      );
      if (omittedParts.length > 0)
        addNote("op-incomplete", `is imported without ${omittedParts.join(" or ")}`);
      oauth ??= credentials.oauth;
    } catch (error) {
      if (!(error instanceof UnsupportedOperationError)) throw error;
      addNote("op-left-out", `is skipped: ${error.message}`);
    }
  }
  if (ops.size === 0) {
    const message = "The document has no operation that a driver can call.";
    throw new Halt("invalid", [{ code: "bad-openapi", file, message }, ...notes]);
  }

  const driver = {
    ...(title && { description: title }),
    ...(oauth && { oauth }),
    ops: Object.fromEntries(ops),
  };
  const updatedManifest = setYamlValue(manifest, ["drivers", name], driver);
  if (updatedManifest.length > MAX_YAML_LENGTH) {
    const message = `Adding ${ops.size} ops would make ${MANIFEST_FILE} longer than ${MAX_YAML_LENGTH} characters.`;
    throw new Halt("invalid", {
      code: "file-too-large",
      file,
      message,
      fix: "Remove the paths that you do not need.",
    });
  }
  const secretNames = JSON.stringify(driver).match(/(?<=\{secret\.)\w+(?=\})/g);
  return {
    manifest: updatedManifest,
    name,
    ops: [...ops.keys()],
    secrets: [...new Set(secretNames)],
    notes,
  };
}

function* iterateOperations(
  document: OpenApiNode,
): Generator<{ method: string; path: string; definition: OpenApiNode }> {
  for (const [path, value] of Object.entries(toNode(document.paths))) {
    const pathItem = toNode(value);
    for (const httpMethod of Object.keys(pathItem).filter((key) => HTTP_METHODS.includes(key))) {
      const operation = toNode(pathItem[httpMethod]);
      const parameters = [...toNodeList(pathItem.parameters), ...toNodeList(operation.parameters)];
      const operationDefinition = { servers: pathItem.servers, ...operation, parameters };
      yield { method: httpMethod.toUpperCase(), path, definition: operationDefinition };
    }
  }
}

function chooseDriverName(
  manifest: string,
  requestedName: string | undefined,
  title = "api",
): string {
  const drivers = getYamlValue(manifest, ["drivers"]);
  const usedNames = new Set(Object.keys(isObject(drivers) ? drivers : {}));
  if (requestedName === undefined) {
    const serviceTitle = title.replace(/\b(swagger|open ?api|rest|api|v?\d[\d.]*)\b/gi, " ");
    const name = toCamelCaseIdentifier(serviceTitle.trim().split(/\s+/, 3).join(" "), "api");
    return findUnusedName(isValidDriverName(name) ? name : `${name}Api`, usedNames);
  }
  if (isValidDriverName(requestedName) && !usedNames.has(requestedName)) return requestedName;
  throw new Halt("invalid", {
    code: "bad-name",
    field: "name",
    message: usedNames.has(requestedName)
      ? `A driver named ${requestedName} already exists.`
      : `"${requestedName}" is not a valid driver name.`,
    fix: `Choose a new name, and write it ${NAME_PATTERNS.driver.hint}.`,
  });
}

/** Some names are reserved, such as `history`. */
function isValidDriverName(name: string): boolean {
  const testManifest = JSON.stringify({ format: 1, drivers: { [name]: {} } });
  return loadWorkspace(new Map([[MANIFEST_FILE, testManifest]])).problems.length === 0;
}

function getServerUrl(servers: unknown): string {
  const [{ url, variables } = {}] = toNodeList(servers);
  const substituteVariable = (placeholder: string, name: string): string => {
    const value = toNode(toNode(variables)[name]).default;
    return typeof value === "string" || typeof value === "number" ? String(value) : placeholder;
  };
  return (toNonEmptyString(url) ?? "").replace(/\{([^{}]*)\}/g, substituteVariable);
}

function validateServerUrl(url: string, file: string): string {
  if (/^https?:\/\/[^\s{}?#@]+$/i.test(url) && URL.canParse(url)) return url.replace(/\/$/, "");
  throw new Halt("invalid", {
    code: "bad-url",
    file,
    field: "server",
    message: url ? `${url} is not a valid absolute server URL.` : "The document has no server URL.",
    fix: "Specify the server URL, like https://api.example.com/v1.",
  });
}
