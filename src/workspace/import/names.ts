import pluralize from "pluralize";
import { NAME_PATTERNS } from "../../kernel-sim/grammar";

/** Splits a header or name into lowercase words: `OrderID` becomes `order` and `id`. */
export function splitWords(text: string): string[] {
  const normalizedText = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replaceAll("ß", "ss")
    .replaceAll("#", " no ");
  return (normalizedText.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

export const capitalizeWord = (word: string): string =>
  word.charAt(0).toUpperCase() + word.slice(1);

export function toPropCase(words: readonly string[]): string {
  return words.map((word, index) => (index === 0 ? word : capitalizeWord(word))).join("");
}

export function toPluralName(kind: string): string {
  return pluralize.plural(toPropCase(splitWords(kind)));
}

/** `order_details 2026 (final) copy.csv` becomes `OrderDetail`. */
export function toKindName(fileName: string): string {
  const stem = fileName.replace(/\.\w+$|\([^()]*\)/g, " ");
  const words = splitWords(stem).filter((word) => !/^(\d|v\d+$|copy$|final$)/.test(word));
  const lastWord = words.pop() ?? "item";
  return [...words, lastWord === "data" ? lastWord : pluralize.singular(lastWord)]
    .map(capitalizeWord)
    .join("");
}

/** The sanitized file name, without directory or extension: `My list.csv` becomes `My-list`. */
export function toFileStem(fileName: string): string {
  return fileName
    .replace(/^.*\/|\.\w+$/g, "")
    .replace(/[^\p{L}\p{N}_]+/gu, "-")
    .replace(/^-|-$/g, "");
}

/** Reserved words, which cannot follow a dot in an expression. */
const RESERVED_WORDS = ["in", "true", "false", "null"];

export function toPropName(header: string, index: number): string {
  const isCamelCase = NAME_PATTERNS.prop.pattern.test(header) && !header.includes("_");
  const name = isCamelCase ? header : toPropCase(splitWords(header));
  if (name === "") return `column${index + 1}`;
  return /^\d/.test(name) || RESERVED_WORDS.includes(name) ? `column${capitalizeWord(name)}` : name;
}

/**
 * Returns the first of `candidateNames` that is not in `usedNames`, or else the last with a numeric
 * suffix. Adds the result to `usedNames`.
 */
export function reserveUniqueName(
  candidateNames: readonly string[],
  usedNames: Set<string>,
): string {
  let name = candidateNames.find((candidateName) => !usedNames.has(candidateName));
  for (let suffix = 2; name === undefined || usedNames.has(name); suffix++)
    name = `${candidateNames.at(-1)}${suffix}`;
  usedNames.add(name);
  return name;
}

export const hasWord = (header: string, wordPattern: RegExp): boolean =>
  splitWords(header).some((word) => wordPattern.test(word));

/** Whether digits in this column are text, such as ids, postcodes and phone numbers. */
export function isCodeHeader(header: string): boolean {
  const codePattern =
    /^(zip|zipcode|postal|postcode|plz|phone|telephone|tel|mobile|fax|extension|iban|isbn|ean|barcode)$/;
  return isIdentifierHeader(header) || hasWord(header, codePattern);
}

/** True for `Invoice date` and `created_at`; false for `Sales to date`. */
export function isDateHeader(header: string): boolean {
  return /(?<!\bto )\b(date|datetime|timestamp|dob|birthday|birthdate|datum)\b|ed (at|on)$/.test(
    splitWords(header).join(" "),
  );
}

/** Whether `header` names an identifier column, whose digits are not a quantity. */
export function isIdentifierHeader(header: string): boolean {
  return /^(id|uuid|guid|key|code|sku|no|nr|number|ref|fk)$/.test(splitWords(header).at(-1) ?? "");
}
