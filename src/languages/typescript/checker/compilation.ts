import type ts from "typescript";
import { getCompilerOptions, type TypeScript } from "../compiler-options";
import { resolveImport } from "../imports";

const LIBRARY_FILE = "library.d.ts";

/** A language service over in-memory files. A file is re-parsed only when its text changes. */
export class Compilation {
  readonly service: ts.LanguageService;
  readonly #library: string;
  #files = new Map<string, { text: string; version: string }>();
  #loadCount = 0;

  /** Instances that share a `registry` parse `librarySource` only once, and skip doc comments. */
  constructor(ts: TypeScript, librarySource: string, registry?: ts.DocumentRegistry) {
    this.#library = librarySource;
    const options = getCompilerOptions(ts);
    const readFile = (name: string): string | undefined => this.#files.get(name)?.text;
    const host: ts.LanguageServiceHost = {
      jsDocParsingMode: registry && ts.JSDocParsingMode.ParseNone,
      getCompilationSettings: () => options,
      getProjectVersion: () => String(this.#loadCount),
      getScriptFileNames: () => [...this.#files.keys()],
      getScriptVersion: (name) => this.#files.get(name)?.version ?? "",
      getScriptSnapshot: (name) => {
        const text = readFile(name);
        return text === undefined ? undefined : ts.ScriptSnapshot.fromString(text);
      },
      getCurrentDirectory: () => "",
      getDefaultLibFileName: () => LIBRARY_FILE,
      useCaseSensitiveFileNames: () => true,
      fileExists: (name) => this.#files.has(name),
      readFile,
      resolveModuleNameLiterals: (specifiers, importerPath) =>
        specifiers.map(({ text }) => {
          const file = resolveImport(importerPath, text, this.#files);
          return {
            resolvedModule: file ? { resolvedFileName: file, extension: ".ts" } : undefined,
          };
        }),
    };
    this.service = ts.createLanguageService(host, registry);
  }

  /** Replaces the program's contents with the standard library and `files`. */
  load(files: Iterable<readonly [string, string]>): ts.Program {
    const version = String(++this.#loadCount);
    const previousFiles = this.#files;
    this.#files = new Map([[LIBRARY_FILE, { text: this.#library, version: "0" }]]);
    for (const [name, text] of files) {
      const previousFile = previousFiles.get(name);
      this.#files.set(name, previousFile?.text === text ? previousFile : { text, version });
    }
    return this.service.getProgram()!;
  }
}

/**
 * Yields `rootNode` and its descendants in source order. Iterative, so that deep nesting cannot
 * overflow the stack.
 */
export function* walkDescendants(rootNode: ts.Node): Generator<ts.Node> {
  const stack = [rootNode];
  for (let node = stack.pop(); node; node = stack.pop()) {
    yield node;
    const children: ts.Node[] = [];
    node.forEachChild((child) => void children.push(child));
    for (const child of children.reverse()) stack.push(child);
  }
}
