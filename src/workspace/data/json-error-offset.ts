/** Number of characters before the error that the JavaScript engine quotes in its message. */
const EXCERPT_PREFIX_LENGTH = 10;

/**
 * The offset in `text` at which `JSON.parse` failed. Depending on the engine, the error message has
 * the position, an excerpt, or "end of" input.
 */
export function getJsonErrorOffset(text: string, { message }: SyntaxError): number {
  const excerptMatch = /^Unexpected token '([^])', (\.\.\.)?"([^]*)"/.exec(message);
  if (excerptMatch) {
    const [, token = "", isTruncated, excerpt = ""] = excerptMatch;
    return isTruncated ? text.indexOf(excerpt) + EXCERPT_PREFIX_LENGTH : text.indexOf(token);
  }
  return Number(/position (\d+)/.exec(message)?.[1] ?? (/end of/.test(message) ? text.length : 0));
}
