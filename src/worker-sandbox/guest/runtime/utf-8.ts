// Uses the URI functions as a UTF-8 codec. `escape` and `unescape` convert between percent-encoding
// and bytes.

const LONE_SURROGATE_PATTERN = /\p{Surrogate}/gu;

/**
 * Matches a well-formed multi-byte sequence, or else the longest prefix of one, or else one byte.
 */
const UTF8_SEQUENCE = new RegExp(
  "([\\xc2-\\xdf]T|(?:\\xe0[\\xa0-\\xbf]|\\xed[\\x80-\\x9f]|[\\xe1-\\xec\\xee\\xef]T)T|(?:FOUR)TT)|(?:FOUR)T?|\\xe0[\\xa0-\\xbf]|\\xed[\\x80-\\x9f]|[\\xe1-\\xec\\xee\\xef]T|[\\x80-\\xff]"
    .replaceAll("FOUR", "\\xf0[\\x90-\\xbf]|\\xf4[\\x80-\\x8f]|[\\xf1-\\xf3]T")
    .replaceAll("T", "[\\x80-\\xbf]"),
  "g",
);

export class TextEncoder {
  readonly encoding = "utf-8";

  encode(text = ""): Uint8Array {
    const binaryString = unescape(
      encodeURIComponent(text.replace(LONE_SURROGATE_PATTERN, "\ufffd")),
    );
    const bytes = new Uint8Array(binaryString.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = binaryString.charCodeAt(i);
    return bytes;
  }
}

export class TextDecoder {
  readonly encoding = "utf-8";
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;

  constructor(label = "utf-8", { fatal = false, ignoreBOM = false } = {}) {
    if (!/^utf-?8$/i.test(label)) throw new RangeError(`TextDecoder reads UTF-8, not ${label}`);
    this.fatal = fatal;
    this.ignoreBOM = ignoreBOM;
  }

  decode(input: ArrayBuffer | ArrayBufferView = new Uint8Array()): string {
    const bytes = ArrayBuffer.isView(input)
      ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength)
      : new Uint8Array(input);
    const chunks: string[] = [];
    for (let offset = 0; offset < bytes.length; offset += 4096) {
      chunks.push(Reflect.apply(String.fromCharCode, null, bytes.subarray(offset, offset + 4096)));
    }
    const text = chunks.join("").replace(UTF8_SEQUENCE, (_bytes, validSequence?: string) => {
      if (validSequence) return decodeURIComponent(escape(validSequence));
      if (this.fatal) throw new TypeError("The bytes are not valid UTF-8");
      return "\ufffd";
    });
    return this.ignoreBOM ? text : text.replace(/^\ufeff/, "");
  }
}
