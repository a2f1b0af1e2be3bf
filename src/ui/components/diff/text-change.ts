/** A string split into the changed part, and the prefix and suffix that both versions share. */
export type TextChangeParts = readonly [prefix: string, change: string, suffix: string];

/** Splits `text` around the whole words in which it differs from `otherText`. */
export function splitAtChange(text: string, otherText: string): TextChangeParts {
  const maxCommonLength = Math.min(text.length, otherText.length);
  let prefixLength = 0;
  while (prefixLength < maxCommonLength && text[prefixLength] === otherText[prefixLength])
    prefixLength++;
  let suffixLength = 0;
  while (
    suffixLength < maxCommonLength - prefixLength &&
    text.at(-1 - suffixLength) === otherText.at(-1 - suffixLength)
  )
    suffixLength++;
  while (prefixLength > 0 && !isWordBoundary(text[prefixLength - 1])) prefixLength--;
  while (suffixLength > 0 && !isWordBoundary(text.at(-suffixLength))) suffixLength--;
  const endOffset = text.length - suffixLength;
  return [text.slice(0, prefixLength), text.slice(prefixLength, endOffset), text.slice(endOffset)];
}

const isWordBoundary = (character = ""): boolean => /[\s,:;"/{}[\]]/.test(character);
