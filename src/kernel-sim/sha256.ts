import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** Returns the SHA-256 of `text` in hex. */
export type HashText = (text: string) => string;

export const computeSha256: HashText = (text) => bytesToHex(sha256(utf8ToBytes(text)));
