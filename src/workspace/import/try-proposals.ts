import { Store, type JsonObject, type Problem, type Row, type Type } from "../../kernel-sim";
import { serializeFields } from "../../kernel-sim/grammar";
import { setYamlValue } from "../../recipes/edits";
import { normalizeColumnName } from "../data/columns";
import { openSheet } from "../data/open-sheet";
import { readData, addDataFileLocations } from "../data/read-data";
import { MANIFEST_FILE, type Files } from "../files";
import { loadWorkspace } from "../load";
import { MANIFEST_KEYS } from "../manifest/grammar";
import {
  toPropCase,
  capitalizeWord,
  reserveUniqueName,
  isIdentifierHeader,
  toPluralName,
  splitWords,
} from "./names";
import type { ColumnProposal, KindProposal } from "./proposal";

/** The result of a dry run of an import. */
export interface ImportTrial {
  /** The files to write: the manifest and the data. */
  readonly changes: Files;
  /** The new kinds' objects. */
  readonly rows: ReadonlyMap<string, readonly Row[]>;
  /** Problems that block the import. One about a file's cells has that proposal's `file`. */
  readonly problems: readonly Problem[];
}

/** Adds the proposed kinds to a copy of `files`, then loads and checks that copy. */
export function tryProposals(proposals: readonly KindProposal[], files: Files): ImportTrial {
  const nameConflicts = findNameConflicts(proposals, files);
  if (nameConflicts.length > 0)
    return { changes: new Map(), rows: new Map(), problems: nameConflicts };
  const changes = buildFileChanges(proposals, files);
  const nextFiles = new Map([...files, ...changes]);
  const { definitions, fatal } = loadWorkspace(nextFiles);
  if (fatal.length > 0) return { changes, rows: new Map(), problems: fatal };

  const workspaceData = readData(definitions, nextFiles);
  const problems =
    workspaceData.problems.length > 0
      ? workspaceData.problems
      : addDataFileLocations(
          new Store(definitions, workspaceData.rows).findDanglingRefs(),
          definitions,
          nextFiles,
        );
  return {
    changes,
    rows: new Map(proposals.map(({ kind }) => [kind, workspaceData.rows.get(kind) ?? []])),
    problems: problems.filter(({ file }) => proposals.some((proposal) => proposal.file === file)),
  };
}

/** Finds kind and prop names that would silently overwrite another. */
function findNameConflicts(proposals: readonly KindProposal[], files: Files): Problem[] {
  const kinds = new Set(loadWorkspace(files).definitions.kinds.keys());
  return proposals.flatMap(({ kind, columns, file }) => {
    const props = new Set<string>();
    const duplicateDescriptions = [
      ...(kinds.size === kinds.add(kind).size ? [`a kind ${kind}`] : []),
      ...columns.flatMap(({ prop, included }) =>
        included && props.size === props.add(prop).size ? `a prop ${kind}.${prop}` : [],
      ),
    ];
    const fix = "Choose another name.";
    return duplicateDescriptions.map((name) => ({
      code: "duplicate-name",
      message: `There is already ${name}.`,
      fix,
      file,
    }));
  });
}

function buildFileChanges(proposals: readonly KindProposal[], files: Files): Files {
  const memberNamesByKind = new Map<string, Set<string>>();
  for (const { name, props, derived, links } of loadWorkspace(files).definitions.kinds.values()) {
    memberNamesByKind.set(
      name,
      new Set(["id", ...props.keys(), ...derived.keys(), ...links.keys()]),
    );
  }
  for (const { kind, columns } of proposals) {
    memberNamesByKind.set(
      kind,
      new Set(["id", ...columns.flatMap(({ prop, included }) => (included ? prop : []))]),
    );
  }

  const changes = new Map<string, string>();
  let manifest = files.get(MANIFEST_FILE) ?? "";
  for (const proposal of proposals) {
    const { kind, file, columns, dateOrder, decimalMark, upload } = proposal;
    const headers = new Set(
      columns.flatMap(({ header, prop }) => [
        normalizeColumnName(header),
        normalizeColumnName(prop),
      ]),
    );
    const key =
      proposal.key.length > 0 ? proposal.key : [reserveUniqueName(["id", "row"], headers)];
    const props = columns
      .filter(({ included }) => included)
      .map((column): [string, Type] => [
        column.prop,
        buildDeclaredType(column, proposal, memberNamesByKind),
      ]);
    const declaration: JsonObject = {
      from: file,
      ...(normalizeColumnName(key.join("/")) !== "id" && {
        key: key.length > 1 ? key : key.join(),
      }),
      ...(dateOrder && { dateOrder }),
      ...(decimalMark && { decimalMark }),
      props: serializeFields(new Map(props)),
    };
    manifest = setYamlValue(manifest, ["kinds", kind], declaration, MANIFEST_KEYS);
    // Write generated ids to the file, so that they are stable when rows are added or sorted.
    const isKeyed = proposal.key.length > 0;
    changes.set(
      file,
      isKeyed ? upload.text : openSheet(upload.name, upload.text).toNumberedText(key.join()),
    );
  }
  return changes.set(MANIFEST_FILE, manifest);
}

function buildDeclaredType(
  { header, prop, type }: ColumnProposal,
  { kind, columns }: KindProposal,
  memberNamesByKind: ReadonlyMap<string, Set<string>>,
): Type {
  const isUniqueHeader =
    columns.filter(
      (otherColumn) => normalizeColumnName(otherColumn.header) === normalizeColumnName(header),
    ).length === 1;
  const column =
    isUniqueHeader && normalizeColumnName(header) === normalizeColumnName(prop)
      ? {}
      : { column: header };
  if (type.type !== "ref") return { ...type, ...column };

  const words = splitWords(prop);
  const stemNames =
    isIdentifierHeader(prop) && words.length > 1 ? [toPropCase(words.slice(0, -1))] : [];
  const refsToSameKind = columns.filter(
    (otherColumn) => otherColumn.type.type === "ref" && otherColumn.type.kind === type.kind,
  );
  const isOnlyRef = refsToSameKind.length === 1 && type.kind !== kind;
  const linkName = reserveUniqueName(
    [
      ...stemNames,
      ...(isOnlyRef ? [toPropCase(splitWords(type.kind))] : []),
      `${prop}${type.kind}`,
    ],
    memberNamesByKind.get(kind) ?? new Set(),
  );
  const inverseName = reserveUniqueName(
    [
      ...(isOnlyRef ? [toPluralName(kind)] : []),
      `${toPluralName(kind)}By${capitalizeWord(stemNames[0] ?? prop)}`,
    ],
    memberNamesByKind.get(type.kind) ?? new Set(),
  );
  return { ...type, as: linkName, inverse: inverseName, ...column };
}
