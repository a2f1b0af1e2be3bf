import { Halt, isObject, type Json, type Kind } from "../../../kernel-sim";
import { parseWithSchema, NAME_PATTERNS, typeSchema } from "../../../kernel-sim/grammar";
import { setYamlValue } from "../../../recipes/edits";
import { MANIFEST_FILE, type Files } from "../../../workspace";
import { toLongForm, assertNameAvailable, toShortForm } from "../../canvas/fields";
import { getMemberNames } from "./link-names";
import { renameMember } from "./rename-member";

const KIND_KEY_ORDER = ["description", "from", "key", "props", "derived", "unique", "validate"];

export interface MemberDraft {
  readonly section: "props" | "derived";
  /** The member before the edit. Omitted for a new member. */
  readonly previous?: { readonly name: string; readonly raw: Json };
  readonly name: string;
  readonly raw: Json;
}

/**
 * Returns `files` with a stored or derived prop of `kind` added or changed.
 * @throws {Halt} `invalid` if the type is invalid, or if the name is invalid or already in use.
 */
export async function applyMemberDraft(
  files: Files,
  kind: Kind,
  { section, previous, name, raw }: MemberDraft,
): Promise<Files> {
  if (section === "props") assertValidType(raw);
  const writeMember = (sourceFiles: Files, key: string): Files => {
    const text = setYamlValue(
      sourceFiles.get(MANIFEST_FILE) ?? "",
      ["kinds", kind.name, section, key],
      raw,
      KIND_KEY_ORDER,
    );
    return new Map(sourceFiles).set(MANIFEST_FILE, text);
  };
  if (previous === undefined) {
    const formerNames = [...kind.props.values()].flatMap((type) => type.was ?? []);
    assertNameAvailable(name, NAME_PATTERNS.prop, [
      ...getMemberNames(kind),
      ...formerNames,
      ...kind.dropped,
    ]);
    return writeMember(files, name);
  }

  // Rename links first, while the expressions that use them still type-check.
  const [oldType, newType] = [toLongForm(previous.raw), toLongForm(raw)];
  let updatedFiles = files;
  for (const [ownerKindName, key] of [
    [kind.name, "as"],
    [oldType.ref, "inverse"],
  ] as const) {
    const [from, to] = [oldType[key], newType[key]];
    const isRenamed =
      oldType.ref === newType.ref && typeof from === "string" && typeof to === "string";
    if (isRenamed && typeof ownerKindName === "string")
      updatedFiles = await renameMember(updatedFiles, ownerKindName, from, to);
  }
  return renameMember(writeMember(updatedFiles, previous.name), kind.name, previous.name, name);
}

function assertValidType(rawType: Json): void {
  const { problems } = parseWithSchema(typeSchema, rawType, () => ({}));
  if (problems.length > 0) throw new Halt("invalid", problems);
}

/** Builds the raw declaration of a derived prop from its `type`, `expression` and `description`. */
export function buildRawDerivedProp(type: Json, expression: string, description: string): Json {
  const shortForm = toShortForm(toLongForm(type));
  return {
    ...(isObject(shortForm) ? shortForm : { type: shortForm }),
    expr: expression,
    ...(description && { description }),
  };
}
