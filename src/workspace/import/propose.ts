import { Halt, type Type } from "../../kernel-sim";
import { normalizeColumnName } from "../data/columns";
import { inferFormatConventions } from "../data/cell/conventions";
import { openSheet } from "../data/open-sheet";
import { readData } from "../data/read-data";
import type { Files } from "../files";
import { loadWorkspace } from "../load";
import { getColumnWarning, assertNoTotalsRow, assertUniqueHeaders } from "./column-checks";
import { guessKey } from "./keys";
import { reserveUniqueName, toKindName, isIdentifierHeader, toPropName, toFileStem } from "./names";
import { profileColumns, type ColumnProfile } from "./profile";
import type { ColumnProposal, KindProposal, UploadedFile } from "./proposal";
import { guessRefTarget, type RefTarget } from "./refs";

const MAX_IMPORT_COLUMNS = 1000;
const MAX_CHOICES = 50;

/**
 * Proposes a kind for each of `uploads`, with refs among them and to existing kinds.
 * `isPathAvailable` returns whether `text` may be stored at `path`; pass it if the directory
 * contains more than `files`.
 */
export function proposeKinds(
  uploads: readonly UploadedFile[],
  files: Files,
  isPathAvailable: (path: string, text: string) => boolean = () => true,
): KindProposal[] {
  const { definitions, fatal } = loadWorkspace(files);
  if (fatal.length > 0) throw new Halt("invalid", fatal);
  const kinds = [...definitions.kinds.values()];
  const names = new Set(kinds.flatMap((kind) => [kind.name, ...kind.was]));
  const paths = new Set([...files.keys()].map((path) => path.toLowerCase()));

  const draftProposals = uploads.map((upload) => {
    const sheet = openSheet(upload.name, upload.text);
    assertColumnCount(upload.name, sheet.headers.length);
    const profiles = profileColumns(sheet);
    assertUniqueHeaders(sheet, profiles);
    assertNoTotalsRow(upload.name, profiles);
    const kind = reserveUniqueName([toKindName(upload.name)], names);
    const conventions = inferFormatConventions(
      sheet,
      new Map(profiles.map(({ type }, columnIndex) => [columnIndex, type])),
    )(-1);
    const file = findAvailablePath(
      upload.name,
      (path) => !paths.has(path.toLowerCase()) && isPathAvailable(path, upload.text),
    );
    paths.add(file.toLowerCase());
    return { upload, kind, file, profiles, key: guessKey(kind, profiles), conventions };
  });

  const { rows } = readData(definitions, files);
  const refTargets: RefTarget[] = [
    ...kinds.map(({ name, data }) => {
      const ids = new Set(rows.get(name)?.map(({ id }) => id));
      return { kind: name, key: data?.key.join("/") ?? "id", ids };
    }),
    ...draftProposals.flatMap(({ kind, key: [keyColumn, secondKeyColumn] }) =>
      keyColumn && !secondKeyColumn
        ? { kind, key: keyColumn.header, ids: keyColumn.distinctCells }
        : [],
    ),
  ];

  return draftProposals.map(({ upload, kind, file, profiles, key, conventions }) => {
    const props = new Set(["id"]);
    const columns = profiles.map((profile, index) => {
      const isId = key.length === 1 && key[0] === profile;
      const target = guessRefTarget(
        kind,
        profile,
        isId ? filterKeyTargets(kind, profile, refTargets) : refTargets,
      );
      return proposeColumn(profile, index, { isId, target, props });
    });
    return {
      upload,
      kind,
      file,
      key: key.map(({ header }) => header),
      columns,
      // Declare the inferred conventions, so that they still apply if the unambiguous cells are
      // removed.
      ...(conventions.dateOrder && { dateOrder: conventions.dateOrder }),
      ...(conventions.decimalMark === "," && { decimalMark: conventions.decimalMark }),
    };
  });
}

/** An id column is a ref only if its header names another kind, as in a one-to-one detail table. */
function filterKeyTargets(
  kind: string,
  { header }: ColumnProfile,
  refTargets: readonly RefTarget[],
): RefTarget[] {
  const isNamedFor = (name: string): boolean =>
    normalizeColumnName(header).startsWith(name.toLowerCase());
  return isNamedFor(kind) ? [] : refTargets.filter((target) => isNamedFor(target.kind));
}

function proposeColumn(
  profile: ColumnProfile,
  index: number,
  { isId, target, props }: { isId: boolean; target: string | undefined; props: Set<string> },
): ColumnProposal {
  const { header, type, distinctCells } = profile;
  const name = toPropName(header, index);
  // A column `customer` becomes the prop `customerId`, so that the link can be named `customer`.
  const preferredName = name.toLowerCase() === target?.toLowerCase() ? `${name}Id` : name;
  const refType: Type | undefined =
    target === undefined
      ? undefined
      : { type: "ref", kind: target, ...(type.optional && { optional: true }) };
  const isOnlyId = isId && !refType && (isIdentifierHeader(header) || type.type === "integer");
  const sampleValues: string[] = [];
  for (const cell of distinctCells) if (sampleValues.push(cell.slice(0, 60)) === 3) break;
  return {
    header,
    prop: reserveUniqueName(
      [preferredName.toLowerCase() === "id" ? "sourceId" : preferredName],
      props,
    ),
    type: refType ?? (isId && type.optional ? { type: "string" } : type),
    included: !isOnlyId && (header !== "" || distinctCells.size > 0),
    warning: refType || isId ? undefined : getColumnWarning(profile),
    samples: sampleValues,
    ...(distinctCells.size <= MAX_CHOICES &&
      distinctCells.size > 0 && { choices: [...distinctCells] }),
  };
}

/** Renames the proposed kind `from` to `to`, and updates the refs to it. */
export function renameProposedKind(
  proposals: readonly KindProposal[],
  from: string,
  to: string,
): KindProposal[] {
  return proposals.map((proposal) => ({
    ...proposal,
    kind: proposal.kind === from ? to : proposal.kind,
    columns: proposal.columns.map(({ type, ...column }) => ({
      ...column,
      type: type.type === "ref" && type.kind === from ? { ...type, kind: to } : type,
    })),
  }));
}

/** Removes the proposal for `kind`. Refs to it become strings. */
export function removeProposedKind(
  proposals: readonly KindProposal[],
  kind: string,
): KindProposal[] {
  const removeRef = ({ type, ...column }: ColumnProposal): ColumnProposal => ({
    ...column,
    type:
      type.type === "ref" && type.kind === kind
        ? { type: "string", optional: type.optional }
        : type,
  });
  return proposals
    .filter((proposal) => proposal.kind !== kind)
    .map((proposal) => ({ ...proposal, columns: proposal.columns.map(removeRef) }));
}

/**
 * Returns `proposal` with `key` as its key. A former key column becomes a prop, so its data is not
 * lost.
 */
export function setProposalKey(proposal: KindProposal, key: readonly string[]): KindProposal {
  const isFormerKey = ({ header }: ColumnProposal): boolean =>
    proposal.key.includes(header) && !key.includes(header);
  const columns = proposal.columns.map((column) =>
    isFormerKey(column) ? { ...column, included: true } : column,
  );
  return { ...proposal, key, columns };
}

function findAvailablePath(name: string, isPathAvailable: (path: string) => boolean): string {
  const extension = /\.(tsv|json)$/i.exec(name)?.[0].toLowerCase() ?? ".csv";
  const stem = toFileStem(name);
  for (let suffix = 1; ; suffix++) {
    const path = `data/${stem || "items"}${suffix > 1 ? `-${suffix}` : ""}${extension}`;
    if (isPathAvailable(path)) return path;
  }
}

function assertColumnCount(file: string, columnCount: number): void {
  if (columnCount > 0 && columnCount <= MAX_IMPORT_COLUMNS) return;
  throw new Halt("invalid", {
    code: "malformed-data",
    message: `${file} has ${columnCount === 0 ? "no columns" : `more than ${MAX_IMPORT_COLUMNS} columns`}.`,
    fix: "A data file needs a header row with the column names, then one row per object.",
    file,
  });
}
