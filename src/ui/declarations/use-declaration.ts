import { useMemo } from "react";
import { isObject, type Json, type JsonObject } from "../../kernel-sim";
import { setYamlValue, getYamlValue, type YamlPath } from "../../recipes/edits";
import { MANIFEST_FILE } from "../../workspace";
import { editManifest, useRingside } from "../store";

const KEY_ORDER = [
  "description",
  "function",
  "recipe",
  "input",
  "output",
  "caps",
  "pure",
  "from",
  "key",
  "props",
  "derived",
  "unique",
  "validate",
  "versioned",
  "exports",
  "grants",
  "mocks",
];

export interface DeclarationHandle {
  /** The raw YAML value; `undefined` if the manifest does not parse or lacks the declaration. */
  readonly rawDeclaration: JsonObject | undefined;
  /** Sets the value at `path` in the declaration. `undefined` removes the key. */
  readonly setValue: (path: YamlPath, value: Json | undefined) => void;
}

/**
 * Reads the declaration `section.name` from the manifest text, so that form and text stay in sync.
 */
export function useDeclaration(section: string, name: string): DeclarationHandle {
  const text = useRingside((state) => state.files.get(MANIFEST_FILE) ?? "");
  const rawDeclaration = useMemo(() => {
    try {
      const value = getYamlValue(text, [section, name]);
      return value === null ? {} : isObject(value) ? value : undefined;
    } catch {
      return undefined;
    }
  }, [text, section, name]);
  return {
    rawDeclaration,
    setValue: (path, value) =>
      editManifest((manifest) =>
        setYamlValue(manifest, [section, name, ...path], value, KEY_ORDER),
      ),
  };
}

export const toDisplayText = (value: Json | undefined): string =>
  value === undefined || value === null
    ? ""
    : typeof value === "string"
      ? value
      : JSON.stringify(value);
