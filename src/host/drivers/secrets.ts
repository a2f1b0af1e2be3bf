import { Halt, isList, isObject, getOwnProperty, type Json } from "../../kernel-sim";

/** Holds the configured secrets, and masks them in responses. */
export class SecretStore {
  readonly #values: Readonly<Record<string, string>>;
  /** Maps each encoding of a secret that a server might echo to its mask. */
  readonly #masks = new Map<string, string>();
  #pattern: RegExp | undefined;

  constructor(values: Readonly<Record<string, string>> = {}) {
    this.#values = values;
    for (const [name, value] of Object.entries(values)) this.addMask(name, value);
  }

  readonly resolveSecret = (name: string): string => {
    const value = getOwnProperty(this.#values, name);
    if (value) return value;
    throw new Halt("invalid", {
      code: "secret-missing",
      field: name,
      message: `Secret \`${name}\` is not set.`,
      fix: `Provide a value for secret \`${name}\`.`,
    });
  };

  /** Masks an additional value, such as a newly issued token. */
  addMask(name: string, value: string): void {
    for (const encodedSecret of listEncodings(value)) {
      if (encodedSecret === "" || this.#masks.has(encodedSecret)) continue;
      this.#masks.set(encodedSecret, `[secret ${name}]`);
      this.#pattern = undefined;
    }
  }

  scrubText(text: string): string {
    if (this.#masks.size === 0) return text;
    const getSortedEncodings = (): string[] =>
      [...this.#masks.keys()].sort((a, b) => b.length - a.length);
    this.#pattern ??= new RegExp(getSortedEncodings().map(escapePattern).join("|"), "g");
    return text.replace(this.#pattern, (matchedText) => this.#masks.get(matchedText) ?? "");
  }

  scrub(value: Json): Json {
    if (this.#masks.size === 0) return value;
    if (typeof value === "string") return this.scrubText(value);
    if (typeof value === "number") return this.#masks.get(String(value)) ?? value;
    if (isList(value)) return value.map((item) => this.scrub(item));
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(([key, propValue]) => [
      this.scrubText(key),
      this.scrub(propValue),
    ]);
    return Object.fromEntries(entries) as Json;
  }
}

function listEncodings(value: string): string[] {
  const bytes = String.fromCharCode(...new TextEncoder().encode(value));
  const jsonEscaped = JSON.stringify(value).slice(1, -1);
  const formEncoded = new URLSearchParams({ "": value }).toString().slice(1);
  const urlEncoded = encodeURIComponent(value);
  const base64 = btoa(bytes).replace(/=+$/, "");
  // Header values are sent with surrounding whitespace trimmed.
  return [
    value,
    value.trim(),
    jsonEscaped,
    jsonEscaped.replaceAll("/", "\\/"),
    formEncoded,
    urlEncoded,
    base64,
  ];
}

function escapePattern(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
}
