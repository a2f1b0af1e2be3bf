import { ABSENT_GLOBALS, ABSENT_MEMBERS } from "./absent-names";

/** Reads one of TypeScript's library files, such as `lib.es5.d.ts`. */
export type ReadLib = (name: string) => string;

/** Declarations of the guest's globals that are not part of ES2023. */
export const WEB_GLOBAL_DECLARATIONS = `
/** Console output is stored in the Act's record. */
declare var console: Record<"log" | "info" | "warn" | "error" | "debug", (...values: unknown[]) => void>;
declare var crypto: {
  /** Returns a UUID derived from the Act's seed, so replay gives the same value. */
  randomUUID(): string;
};
declare function structuredClone<T>(value: T): T;
declare function atob(base64: string): string;
declare function btoa(bytes: string): string;
declare class TextEncoder {
  readonly encoding: "utf-8";
  encode(text?: string): Uint8Array<ArrayBuffer>;
}
declare class TextDecoder {
  constructor(encoding?: "utf-8" | "utf8", options?: { fatal?: boolean; ignoreBOM?: boolean });
  readonly encoding: "utf-8";
  decode(bytes?: ArrayBuffer | ArrayBufferView): string;
}
declare class URL {
  constructor(url: string | URL, base?: string | URL);
  static canParse(url: string | URL, base?: string | URL): boolean;
  href: string; protocol: string; username: string; password: string; host: string;
  hostname: string; port: string; pathname: string; search: string; hash: string;
  readonly origin: string;
  readonly searchParams: URLSearchParams;
  toString(): string;
  toJSON(): string;
}
declare class URLSearchParams {
  constructor(init?: string | Iterable<readonly string[]> | Record<string, string>);
  readonly size: number;
  append(name: string, value: string): void;
  delete(name: string, value?: string): void;
  get(name: string): string | null;
  getAll(name: string): string[];
  has(name: string, value?: string): boolean;
  set(name: string, value: string): void;
  sort(): void;
  forEach(visit: (value: string, name: string) => void): void;
  keys(): IterableIterator<string>;
  values(): IterableIterator<string>;
  entries(): IterableIterator<[string, string]>;
  [Symbol.iterator](): IterableIterator<[string, string]>;
  toString(): string;
}
`;

const REFERENCE_DIRECTIVE_PATTERN = /^\/\/\/ <reference (?:lib="(.+)"|.+) \/>$/gm;
const DOC_COMMENT = String.raw`(?:^ *\/\*\*(?:[^*]|\*(?!\/))*\*\/\n)?`;
const ABSENT_GLOBALS_PATTERN = [...ABSENT_GLOBALS.keys()].join("|");
const ABSENT_MEMBERS_PATTERN = [...ABSENT_MEMBERS.keys()].join("|");

// The TypeScript version is pinned and its library files are formatted consistently, so a regular
// expression removes declarations exactly. That avoids a second parse of 500 KB at every startup.
const ABSENT_DECLARATION_PATTERN = new RegExp(
  `${DOC_COMMENT}^(?:${[
    String.raw`(?:declare namespace Intl|interface BigIntToLocaleStringOptions) \{[^]*?^\}`,
    String.raw`declare (?:var|function) (?:${ABSENT_GLOBALS_PATTERN})\b.*`,
    String.raw` +(?:${ABSENT_MEMBERS_PATTERN})[(?].*`,
    // RegExp.$1 and the other legacy properties that hold the last match.
    String.raw` +\/\*\* @deprecated A legacy feature.*\n +(?:"|compile\().*`,
  ].join("|")})\n`,
  "gm",
);

/** Builds one declaration file for all of the guest's globals, for use with `noLib`. */
export function buildStandardLibrary(readLib: ReadLib): string {
  const names = new Set(["es2023"]);
  const libraryTexts: string[] = [];
  for (const name of names) {
    const text = readLib(`lib.${name}.d.ts`).replaceAll("\r\n", "\n");
    for (const [, libraryName] of text.matchAll(REFERENCE_DIRECTIVE_PATTERN))
      if (libraryName) names.add(libraryName);
    libraryTexts.push(
      text.replace(REFERENCE_DIRECTIVE_PATTERN, "").replace(ABSENT_DECLARATION_PATTERN, ""),
    );
  }
  // Later overloads are tried first, so the oldest edition is emitted first, as in TypeScript.
  return [...libraryTexts.reverse(), WEB_GLOBAL_DECLARATIONS].join("\n");
}
