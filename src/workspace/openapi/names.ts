const splitWords = (text: string): string[] =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .match(/[A-Za-z0-9]+/g) ?? [];

/**
 * `get /pet/{id}` becomes `getPetId`, and `X-Request-ID` becomes `xRequestID`. `fallbackPrefix` is
 * prepended if the result would not start with a letter.
 */
export function toCamelCaseIdentifier(text: string, fallbackPrefix: string): string {
  const pascalCaseName = splitWords(text)
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join("");
  if (!/^[A-Z]/.test(pascalCaseName)) return fallbackPrefix + pascalCaseName;
  return pascalCaseName.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (prefix) => prefix.toLowerCase());
}

export function buildSecretName(...nameSegments: string[]): string {
  const words = splitWords(nameSegments.join(" ").replace(/([a-z])([A-Z])/g, "$1 $2"));
  return words.join("_").toUpperCase();
}
