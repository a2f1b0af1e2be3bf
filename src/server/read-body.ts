import type { IncomingMessage } from "node:http";
import { Halt, parseJson, parseJsonAs, type Fields, type Json } from "../kernel-sim";
import { HttpError } from "./protocol";

const utf8Decoder = new TextDecoder("utf-8", { fatal: true });

/**
 * Reads the request body as JSON; an empty body is `{}`. Rejects as soon as the size is known to
 * exceed `maxBytes`.
 */
export async function readJsonBody(
  request: IncomingMessage,
  maxBytes: number,
  inputFields?: Fields,
): Promise<Json> {
  const bytes = await new Promise<Buffer>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let byteCount = 0;
    if (Number(request.headers["content-length"]) > maxBytes)
      return reject(createTooLargeError(maxBytes));
    if (request.destroyed)
      return reject(createBadRequestError("The request was aborted before its body was received."));
    request.on("data", (chunk: Buffer) => {
      byteCount += chunk.length;
      if (byteCount > maxBytes) reject(createTooLargeError(maxBytes));
      else chunks.push(chunk);
    });
    request.on("end", () => resolve(Buffer.concat(chunks)));
    request.on("error", () =>
      reject(createBadRequestError("The request was aborted before its body was received.")),
    );
  });
  try {
    const text = utf8Decoder.decode(bytes) || "{}";
    if (inputFields === undefined) return parseJson(text);
    return parseJsonAs({ type: "props", props: inputFields }, text, {
      subject: "The input",
      outcome: "invalid",
    });
  } catch (error) {
    if (error instanceof Halt) throw error;
    throw createBadRequestError(
      `The request body is not valid UTF-8 JSON: ${(error as Error).message}`,
    );
  }
}

export function createBadRequestError(message: string, fix?: string): HttpError {
  return new HttpError(400, { code: "bad-request", message, fix });
}

function createTooLargeError(maxBytes: number): HttpError {
  return new HttpError(413, {
    code: "too-large",
    message: `The request body exceeds the server's limit of ${maxBytes} bytes.`,
    fix: "Send a smaller body, or ask the server's operator to raise the message size limit.",
  });
}
