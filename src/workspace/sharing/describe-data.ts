import { hasSourceExtension } from "../../languages";
import { MANIFEST_FILE } from "../files";
import type { WorkspaceBundle } from "./bundle";
import { findHardCodedCredentials } from "./secrets";

const formatCount = (itemCount: number, singularNoun: string): string =>
  `${itemCount.toLocaleString("en")} ${singularNoun}${itemCount === 1 ? "" : "s"}`;

/**
 * Describes the data that a bundle discloses, one line per category. Code and declarations are not
 * listed.
 */
export function describeBundleData({
  files,
  journal,
  opening: initialView,
}: WorkspaceBundle): string[] {
  const paths = [...files.keys()];
  const testPaths = paths.filter((path) => path.startsWith("tests/"));
  const dataPaths = paths.filter(
    (path) =>
      path !== MANIFEST_FILE && !hasSourceExtension(path) && !/^(tests|recipes)\//.test(path),
  );
  const actCount = (journal?.applied.length ?? 0) + (journal?.attempts.length ?? 0);
  const currentTexts = new Set(files.values());
  const earlierTexts = Object.values(journal?.files ?? {}).filter(
    (text) => !currentTexts.has(text),
  );
  const lines = [
    dataPaths.length > 0 &&
      `All of ${dataPaths.slice(0, 12).join(", ")}${dataPaths.length > 12 ? ` and ${formatCount(dataPaths.length - 12, "more file")}` : ""}`,
    actCount > 0 && `${formatCount(actCount, "Act")}, with inputs, edits and the results of Calls`,
    earlierTexts.length > 0 &&
      `${formatCount(earlierTexts.length, "earlier version")} of files, which those Acts ran on`,
    testPaths.length > 0 && formatCount(testPaths.length, "test"),
  ];
  if (typeof initialView?.act === "object") {
    const objectsRead = Object.entries(initialView.act.workspace.objects).filter(
      ([, rows]) => rows.length > 0,
    );
    lines.push(
      "One Act, with its input, edits and the results of its Calls",
      objectsRead.length > 0 &&
        `The objects that it read: ${objectsRead.map(([kind, rows]) => `${kind} × ${rows.length.toLocaleString("en")}`).join(", ")}`,
    );
  }
  if (initialView?.input && Object.keys(initialView.input).length > 0)
    lines.push(`The input entered for ${initialView.action}`);
  return [...findHardCodedCredentials(files), ...lines.filter((line) => line !== false)];
}
