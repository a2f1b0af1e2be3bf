import {
  Halt,
  type Definitions,
  type FunctionDefinition,
  type SourceLocation,
} from "../../../kernel-sim";
import { TYPESCRIPT_LANGUAGE } from "../../../languages";
import { EXPORTS_ALIAS, GuestModule, REQUIRE_ALIAS } from "../../../languages/typescript/transpile";
import { SDK_MODULE, type GuestManifest } from "../runtime/protocol";
import { parseUserFrames } from "./stack-trace";

/** The parts of a workspace version that an engine needs. */
export interface GuestSources {
  readonly files: ReadonlyMap<string, string>;
  readonly definitions: Definitions;
}

/** A Function with every module that it imports. */
export class LinkedFunction {
  readonly fn: FunctionDefinition;
  readonly modules: readonly GuestModule[];
  readonly manifest: GuestManifest;

  constructor(functionDefinition: FunctionDefinition, { files, definitions }: GuestSources) {
    const modules = [
      new GuestModule(
        functionDefinition.file,
        functionDefinition.source ??
          files.get(functionDefinition.file) ??
          throwMissingEntryFile(functionDefinition),
      ),
    ];
    const importsByModule: [string, number][][] = [];
    for (const module of modules) {
      const names = [...module.imports.keys()].filter((name) => name !== SDK_MODULE);
      const getModuleIndex = (name: string): number => {
        const file = resolveModuleFile(name, module, files);
        const existingIndex = modules.findIndex((candidateModule) => candidateModule.file === file);
        return existingIndex >= 0
          ? existingIndex
          : modules.push(new GuestModule(file, files.get(file)!)) - 1;
      };
      importsByModule.push(names.map((name) => [name, getModuleIndex(name)]));
    }
    const actions = functionDefinition.source === undefined ? [] : [...definitions.actions.keys()];
    const opNames = [...definitions.ops.keys(), ...actions.map((name) => `act.${name}`)];
    this.fn = functionDefinition;
    this.modules = modules;
    this.manifest = {
      kinds: [...definitions.kinds.keys()],
      ops: opNames,
      imports: importsByModule,
    };
  }

  /** Returns the location of the innermost user frame in `stack`, or else the Function's file. */
  findStackLocation(stack: string): SourceLocation {
    const [innermostFrame] = parseUserFrames(stack, this.modules);
    return innermostFrame?.location ?? { file: this.fn.file };
  }
}

/**
 * Returns an expression that evaluates to a `ModuleBody`. `hostParameter` names its last parameter.
 */
export function wrapModuleCode(code: string, hostParameter = ""): string {
  return `(function (${REQUIRE_ALIAS}, ${EXPORTS_ALIAS}, ${hostParameter}) { "use strict";\n${code}\n})`;
}

function resolveModuleFile(
  name: string,
  importer: GuestModule,
  files: GuestSources["files"],
): string {
  const file = TYPESCRIPT_LANGUAGE.resolveImport(importer.file, name, files);
  if (file !== undefined) return file;
  throw new Halt("invalid", {
    code: "module-not-found",
    message: `There is no module ${name}.`,
    fix: `Import ${SDK_MODULE}, or a .ts file below functions/ by its relative path.`,
    file: importer.file,
    line: importer.imports.get(name),
  });
}

function throwMissingEntryFile({ name, file, location }: FunctionDefinition): never {
  throw new Halt("invalid", {
    code: "module-not-found",
    message: `The Function ${name} has no file.`,
    fix: `Create ${file}, with the Function as its default export.`,
    ...location,
  });
}
