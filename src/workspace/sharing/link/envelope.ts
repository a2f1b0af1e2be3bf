import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { base64urlnopad } from "@scure/base";
import { deflateSync, Inflate } from "fflate";
import { Halt } from "../../../kernel-sim";
import { createDamagedBundleError, createBundleTooLargeError } from "../bundle-schema";

const LINK_FORMAT = 1;
export const MAX_LINK_BYTES = 32 * 2 ** 20;
export const SEND_AS_FILE_FIX = "Send it as a file instead.";

const CHECKSUM_LENGTH = 8;
/**
 * Deflate compresses by at most about 1,000 to 1, so one chunk cannot expand far past the limit.
 */
const CHUNK_BYTES = 4096;

const computeChecksum = (body: string): string =>
  bytesToHex(sha256(utf8ToBytes(body))).slice(0, CHECKSUM_LENGTH);

/**
 * Encodes `text` as `ringside.FORMAT.LENGTH.BODY.CHECKSUM`, where BODY is the deflated text in
 * base64url. LENGTH distinguishes a truncated link from a modified one. CHECKSUM comes last,
 * because chat programs drop a trailing `-` or `_` from a link.
 */
export function encodeEnvelope(text: string): string {
  const bytes = utf8ToBytes(text);
  if (bytes.length > MAX_LINK_BYTES)
    throw createBundleTooLargeError("link", MAX_LINK_BYTES, SEND_AS_FILE_FIX);
  const body = base64urlnopad.encode(deflateSync(bytes, { level: 9 }));
  return ["ringside", LINK_FORMAT, body.length, body, computeChecksum(body)].join(".");
}

/**
 * Decodes the text in `link`, a full URL or only its fragment. Ignores line breaks added by email.
 */
export function decodeEnvelope(link: string): string {
  const fragment = link.slice(link.indexOf("#") + 1).replace(/\s|%(20|0A|0D)/gi, "");
  const [prefix = "", formatVersion, declaredLength] =
    /^ringside\.(\d+)(?:\.(\d+)\.)?/.exec(fragment) ?? [];
  if (formatVersion === undefined) {
    const message = "This is not a Ringside link.";
    throw new Halt("invalid", {
      code: "not-a-link",
      message,
      fix: "A Ringside link contains #ringside.1.",
    });
  }
  if (formatVersion !== String(LINK_FORMAT)) {
    const message = `This link has format ${formatVersion.slice(0, 20)}, which this release does not support.`;
    const fix = "Open it with a newer release of Ringside.";
    throw new Halt("invalid", { code: "unknown-format", message, fix });
  }
  const bodyEnd = prefix.length + Number(declaredLength ?? 0);
  const missingCount = bodyEnd + 1 + CHECKSUM_LENGTH - fragment.length;
  if (missingCount > 0) {
    const missingCountText =
      declaredLength === undefined ? "Most of its" : missingCount.toLocaleString("en");
    const message = `This link is truncated. ${missingCountText} characters are missing.`;
    const fix = "Copy the entire link, or ask the sender for a file.";
    throw new Halt("invalid", { code: "link-cut-short", message, fix });
  }
  const body = fragment.slice(prefix.length, bodyEnd);
  if (!fragment.startsWith(`.${computeChecksum(body)}`, bodyEnd)) {
    const message = "This link was modified: its checksum does not match.";
    const fix = "Copy it again, or ask the sender for a file.";
    throw new Halt("invalid", { code: "link-changed", message, fix });
  }
  return inflateBody(body);
}

function inflateBody(body: string): string {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let text = "";
  let inflatedSize = 0;
  const inflater = new Inflate((bytes, isLast) => {
    inflatedSize += bytes.length;
    if (inflatedSize > MAX_LINK_BYTES)
      throw createBundleTooLargeError("link", MAX_LINK_BYTES, "Ask the sender for a file.");
    text += decoder.decode(bytes, { stream: !isLast });
  });
  try {
    const compressedBytes = base64urlnopad.decode(body);
    for (let offset = 0; offset < compressedBytes.length; offset += CHUNK_BYTES) {
      inflater.push(
        compressedBytes.subarray(offset, offset + CHUNK_BYTES),
        offset + CHUNK_BYTES >= compressedBytes.length,
      );
    }
  } catch (error) {
    throw error instanceof Halt
      ? error
      : createDamagedBundleError("link", "it cannot be decompressed");
  }
  return text;
}
