import {
  suggestName,
  type Definitions,
  type Kind,
  type SourceLocation,
  type Problem,
  type Row,
} from "../../kernel-sim";
import type { Files } from "../files";
import { readRows } from "./read-rows";

export { getJsonErrorOffset } from "./json-error-offset";

export interface WorkspaceData {
  /** Each kind's initial objects (before any Act), in file order. */
  readonly rows: ReadonlyMap<string, readonly Row[]>;
  /** If this is not empty, `rows` is incomplete and nothing may run. */
  readonly problems: readonly Problem[];
}

/** Reads every kind's data file. Does not check refs: the store does that. */
export function readData({ kinds }: Pick<Definitions, "kinds">, files: Files): WorkspaceData {
  const rows = new Map<string, readonly Row[]>();
  const problems: Problem[] = [];
  for (const kind of kinds.values()) {
    const { data } = kind;
    const text = data && files.get(data.file);
    const result = data && text !== undefined ? readRows({ ...kind, data }, text) : undefined;
    if (data && text === undefined)
      problems.push(createMissingDataFileProblem(kind, data.file, files));
    rows.set(kind.name, result?.rows ?? []);
    problems.push(...(result?.problems ?? []));
  }
  return { rows, problems };
}

/**
 * Sets the location of each problem about an object to the object's row in its data file, if any.
 */
export function addDataFileLocations(
  problems: readonly Problem[],
  { kinds }: Pick<Definitions, "kinds">,
  files: Files,
): Problem[] {
  const locations = new Map<string, SourceLocation>();
  for (const kind of kinds.values()) {
    const ids = new Set(
      problems.flatMap(({ object }) => (object?.kind === kind.name ? object.id : [])),
    );
    const { data } = kind;
    if (ids.size === 0 || data === undefined) continue;
    readRows({ ...kind, data }, files.get(data.file) ?? "", ({ id }, source) => {
      if (ids.has(id))
        locations.set(`${kind.name} ${id}`, { file: data.file, line: source.getLineNumber() });
    });
  }
  return problems.map((problem) => {
    const {
      column: _column,
      endLine: _endLine,
      endColumn: _endColumn,
      ...problemWithoutRange
    } = problem;
    const location = locations.get(`${problem.object?.kind} ${problem.object?.id}`);
    return location ? { ...problemWithoutRange, ...location } : problem;
  });
}

function createMissingDataFileProblem(kind: Kind, file: string, files: Files): Problem {
  const dataFilePaths = [...files.keys()].filter((path) => /\.(csv|tsv|json)$/i.test(path));
  return {
    code: "missing-file",
    message: `The data file of ${kind.name}, ${file}, does not exist.`,
    fix:
      dataFilePaths.length > 0
        ? suggestName(file, dataFilePaths)
        : "Create the file, or remove from: to start with no objects.",
    ...kind.location,
  };
}
