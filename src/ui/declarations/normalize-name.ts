import { NAME_PATTERNS, type NamePattern } from "../../kernel-sim/grammar";
import { toPropCase, capitalizeWord, splitWords } from "../../workspace/import";

/**
 * Converts `input` to match `namePattern`: `Raise prices` becomes `raise-prices`, `raisePrices` or
 * `RaisePrices`. Returns the trimmed `input` if it already matches, or if no conversion does.
 */
export function normalizeName(input: string, namePattern: NamePattern): string {
  const text = input.trim();
  if (namePattern.pattern.test(text)) return text;
  const words = splitWords(text);
  const camelCaseName = toPropCase(words);
  // Code accesses a driver with dot notation, which does not allow a hyphen.
  const candidateNames =
    namePattern === NAME_PATTERNS.driver
      ? [camelCaseName]
      : [words.join("-"), camelCaseName, capitalizeWord(camelCaseName)];
  return candidateNames.find((candidateName) => namePattern.pattern.test(candidateName)) ?? text;
}
