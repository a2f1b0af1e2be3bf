import { encodeEnvelope } from "../link/envelope";

/** Builds a link that contains `files`, relative to the page. */
export function buildRelativeLink(files: Record<string, string>, initialView = {}): string {
  return `./#${encodeEnvelope(JSON.stringify({ files: Object.entries(files), opening: initialView }))}`;
}
