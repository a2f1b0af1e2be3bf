const KEYWORDS = ["assert", "else", "if", "in", "inherit", "let", "or", "rec", "then", "with"];
const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Returns `text` as a Nix string. Every `$` is escaped, so none can start an interpolation. */
export function nixString(text: string): string {
  return `"${text.replace(/["\\$\n\r\t]/g, (char) => ESCAPES[char] ?? `\\${char}`)}"`;
}

/** An attribute's name, quoted unless it is a plain identifier. */
export function nixName(name: string): string {
  return /^[A-Za-z_][\w'-]*$/.test(name) && !KEYWORDS.includes(name) ? name : nixString(name);
}

/** A line break would end the comment and start code. */
export function nixComment(text: string): string {
  return `# ${text.replace(/\s+/g, " ")}`;
}
