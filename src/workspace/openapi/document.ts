import { dereference, upgrade } from "@scalar/openapi-parser";
import { Halt, isObject } from "../../kernel-sim";
import { parseYaml } from "../../kernel-sim/grammar";

const MAX_DOCUMENT_LENGTH = 20_000_000;

/** An object in an untrusted OpenAPI document. It may contain any value, including cycles. */
export type OpenApiNode = Readonly<Record<string, unknown>>;

export const toNode = (value: unknown): OpenApiNode => (isObject(value) ? value : {});
export const toNodeList = (value: unknown): OpenApiNode[] =>
  Array.isArray(value) ? value.map(toNode) : [];
export const toNonEmptyString = (value: unknown): string | undefined =>
  typeof value === "string" && value.trim() !== "" ? value.trim() : undefined;

/**
 * Thrown for an operation that a driver cannot express. `message` is appended to the operation's
 * name.
 */
export class UnsupportedOperationError extends Error {}

/** Throws `UnsupportedOperationError` if `value` is an unresolved `$ref`. */
export function requireResolvedNode(value: unknown): OpenApiNode {
  const node = toNode(value);
  if (typeof node.$ref !== "string") return node;
  const reason = node.$ref.startsWith("#") ? "is not in the document" : "is in another file";
  throw new UnsupportedOperationError(`it refers to ${node.$ref}, which ${reason}`);
}

/**
 * Parses a document, upgrades it to OpenAPI 3.1 and resolves its internal refs. Reads no other file
 * or URL.
 */
export function readOpenApiDocument(file: string, text: string): OpenApiNode {
  const throwInvalidDocument = (message: string, fix: string): never => {
    throw new Halt("invalid", { code: "bad-openapi", file, message, fix });
  };
  if (text.length > MAX_DOCUMENT_LENGTH) {
    throwInvalidDocument(
      `The document has more than ${MAX_DOCUMENT_LENGTH} characters.`,
      "Remove the paths that you do not need.",
    );
  }
  try {
    const rawDocument = toNode(parseDocumentText(text.replace(/^\uFEFF/, "")));
    const version = String((rawDocument.openapi ?? rawDocument.swagger) as string);
    if (!/^[23](\.|$)/.test(version)) {
      throwInvalidDocument(
        "This is not an OpenAPI 3 document.",
        "It should start with a line like openapi: 3.0.4.",
      );
    }
    return toNode(dereference(toNode(upgrade(rawDocument).specification)).schema);
  } catch (error) {
    if (error instanceof Halt) throw error;
    const [cause] = (error as Error).message.split("\n");
    return throwInvalidDocument(
      `The document cannot be parsed: ${cause}`,
      "Provide an OpenAPI document in JSON or YAML.",
    );
  }
}

/**
 * Does not use `readYaml`: these documents exceed its size limit, and use 2^63 as an integer bound.
 */
function parseDocumentText(text: string): unknown {
  // JSON is valid YAML, but `JSON.parse` is many times faster.
  if (/^\s*\{\s*"/.test(text)) return JSON.parse(text);
  const document = parseYaml(text, { merge: true, uniqueKeys: false });
  const [error] = document.errors;
  if (error === undefined) return document.toJS();
  throw new Error(`${error.message}, on line ${text.slice(0, error.pos[0]).split("\n").length}.`);
}
