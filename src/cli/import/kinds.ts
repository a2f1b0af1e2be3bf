import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Halt, suggestName, type JsonObject, type Problem, type Type } from "../../kernel-sim";
import { parseWithSchema, NAME_PATTERNS, typeSchema } from "../../kernel-sim/grammar";
import { toYaml, getYamlValue } from "../../recipes/edits";
import { MANIFEST_FILE, readYaml } from "../../workspace";
import {
  proposeKinds,
  tryProposals,
  setProposalKey,
  renameProposedKind,
  type KindProposal,
  type UploadedFile,
} from "../../workspace/import";
import { writeFiles } from "../../workspace/node";
import type { Cli } from "../cli";
import { UsageError } from "../exit";
import { formatCount, escapeControlCharacters } from "../output/style";

export interface KindImportOptions extends Pick<KindProposal, "dateOrder" | "decimalMark"> {
  readonly dryRun?: boolean;
  readonly name?: string;
  readonly key?: readonly string[];
  readonly type?: readonly string[];
}

/** Command-line `fix` texts by problem code. Each names the option that resolves the problem. */
const FIXES_BY_CODE = new Map([
  ["ambiguous-date", "Pass --date-order dmy for day first, or --date-order mdy for month first."],
  ["ambiguous-number", "Pass --decimal-mark . or --decimal-mark ,"],
]);

export function importKinds(
  cli: Cli,
  uploads: readonly UploadedFile[],
  options: KindImportOptions,
): void {
  const [directory, files] = [cli.getWorkspaceDirectory(), cli.getFiles()];
  const isPathAvailable = (path: string, text: string): boolean =>
    !existsSync(join(directory, path)) ||
    readFileSync(join(directory, path), "utf8").replace(/^\uFEFF/, "") === text;
  const proposals = applyOverrides(proposeKinds(uploads, files, isPathAvailable), options);
  const { changes, rows, problems } = tryProposals(proposals, files);
  if (problems.length > 0) {
    cli.sources = new Map([...changes, ...uploads.map(({ name, text }) => [name, text] as const)]);
    const toUploadProblem = (problem: Problem): Problem => ({
      ...problem,
      file: proposals.find(({ file }) => file === problem.file)?.upload.name ?? problem.file,
      fix: FIXES_BY_CODE.get(problem.code) ?? problem.fix,
    });
    throw new Halt("invalid", problems.map(toUploadProblem));
  }
  if (!options.dryRun) writeFiles(directory, changes);

  const kindDeclarations = getYamlValue(changes.get(MANIFEST_FILE) ?? "", ["kinds"]) as JsonObject;
  const kinds = proposals.map(({ kind, file }) => ({
    name: kind,
    file,
    objects: rows.get(kind)?.length ?? 0,
    declaration: kindDeclarations[kind] ?? null,
  }));
  for (const { name, objects: objectCount, declaration } of kinds) {
    cli.printToStderr(
      ...toYaml({ [name]: declaration })
        .trimEnd()
        .split("\n")
        .map(escapeControlCharacters),
      cli.style.dim(`  # ${formatCount(objectCount, "object")}`),
    );
  }
  for (const { upload, columns } of proposals) {
    const warnings = columns.flatMap(({ warning, included }) => (included && warning) || []);
    cli.reportProblems(
      "warning",
      warnings.map((message) => ({ code: "doubtful-column", message, file: upload.name })),
    );
  }
  cli.printToStderr(
    options.dryRun
      ? "Nothing was written. Adjust the proposal with --name, --key and --type, or omit --dry-run."
      : `Added ${formatCount(kinds.length, "kind")} to ${MANIFEST_FILE}, where you can correct ${kinds.length > 1 ? "them" : "it"}.`,
  );
  if (!cli.isHumanReadable) cli.printJson({ outcome: "ok", written: !options.dryRun, kinds });
}

function applyOverrides(
  proposals: readonly KindProposal[],
  options: KindImportOptions,
): readonly KindProposal[] {
  const { name, key, type: typeOverrides = [], dateOrder, decimalMark } = options;
  if ((name ?? key) !== undefined && proposals.length > 1)
    throw new UsageError("--name and --key can only be used with a single file.");
  const headers = proposals.flatMap(({ columns }) => columns.map(({ header }) => header));
  const requireHeader = (header: string): string => {
    if (headers.includes(header)) return header;
    throw new UsageError(`Column ${header} does not exist. ${suggestName(header, headers)}`);
  };
  const typesByHeader = new Map(
    typeOverrides.map((typeArgument) => {
      const [, header, type] = /^(.*?)=(.+)$/.exec(typeArgument) ?? [];
      if (header === undefined || type === undefined)
        throw new UsageError(`Expected --type COLUMN=TYPE, but got ${typeArgument}.`);
      return [requireHeader(header), parseType(type)];
    }),
  );
  const renamedProposals =
    name === undefined ? proposals : renameProposedKind(proposals, proposals[0]?.kind ?? "", name);
  return renamedProposals
    .map((proposal) => (key ? setProposalKey(proposal, key.map(requireHeader)) : proposal))
    .map((proposal) => ({
      ...proposal,
      ...(dateOrder && { dateOrder }),
      ...(decimalMark && { decimalMark }),
      columns: proposal.columns.map((column) => {
        const type = typesByHeader.get(column.header);
        return typesByHeader.has(column.header)
          ? {
              ...column,
              included: type !== undefined,
              type: type ?? column.type,
              warning: undefined,
            }
          : column;
      }),
    }));
}

/**
 * Parses a type in ringside.yaml syntax, or a kind name as a ref. Returns `undefined` for `none`,
 * which omits the column.
 */
function parseType(text: string): Type | undefined {
  if (text === "none") return undefined;
  const kind = text.replace(/\?$/, "");
  if (NAME_PATTERNS.kind.pattern.test(kind)) return { type: "ref", kind, optional: kind !== text };
  const { value, problems } = parseWithSchema(
    typeSchema,
    readYaml("--type", text).data ?? text,
    () => ({}),
  );
  if (value !== undefined) return value;
  throw new UsageError(`--type: ${problems[0]?.message} ${problems[0]?.fix ?? ""}`);
}
