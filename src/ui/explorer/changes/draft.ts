import type { Json } from "../../../kernel-sim";
import { setYamlValue, getYamlValue, type YamlPath } from "../../../recipes/edits";
import { MANIFEST_FILE, MANIFEST_KEYS, type Files } from "../../../workspace";

/** Accumulates changes to several files, so that they can be applied atomically. */
export class FileChangesDraft {
  readonly changes = new Map<string, string | null>();
  readonly #files: Files;

  constructor(files: Files) {
    this.#files = files;
  }

  editFile(path: string, transformText: (text: string) => string): void {
    this.changes.set(path, transformText(this.#readFile(path)));
  }

  getDeclaration(path: YamlPath): Json | undefined {
    return getYamlValue(this.#readFile(MANIFEST_FILE), path);
  }

  /** Sets the value at `path` in the manifest. `undefined` removes the key. */
  setDeclaration(path: YamlPath, value: Json | undefined): void {
    this.editFile(MANIFEST_FILE, (text) => setYamlValue(text, path, value, MANIFEST_KEYS));
  }

  #readFile(path: string): string {
    return this.changes.get(path) ?? this.#files.get(path) ?? "";
  }
}
