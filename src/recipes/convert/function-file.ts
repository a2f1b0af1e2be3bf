import { getOrInsertComputed } from "../../kernel-sim";
import { toCamelCase, findUnusedName } from "../naming";
import { HELPER_SOURCES, getHelperDependencies, type HelperName } from "./helper-sources";
import { formatBlock, emitCallExpression, formatComment, type TsExpression } from "./syntax";

type SdkName = "addDays" | "CallError" | "daysBetween" | "fixed" | "refuse" | "round" | "sys";

const RESERVED_NAMES = `
  arguments await break case catch class const continue debugger default delete do else enum eval
  export extends false finally for function if implements import in instanceof interface let new null
  package private protected public return static super switch this throw true try typeof undefined
  var void while with yield Array Date Error Infinity JSON Map Math NaN Number Object String
  addDays CallError caps daysBetween fixed input refuse round sys`;

/** The generated TypeScript file: its imports, helpers and identifiers. */
export class FunctionFile {
  readonly #reservedNames = new Set([
    ...RESERVED_NAMES.trim().split(/\s+/),
    ...Object.keys(HELPER_SOURCES),
  ]);
  /** Every identifier in the recipe, so that none of them shadows a generated name. */
  readonly #usedNames: Set<string>;
  readonly #namesByKey = new Map<string, string>();
  readonly #sdkImports = new Set<string>(["type Fn"]);
  readonly #usedHelpers = new Set<HelperName>();
  readonly #imports: string[] = [];
  readonly #readerDeclarations: string[] = [];

  constructor(identifiers: Iterable<string>) {
    this.#usedNames = new Set(identifiers);
  }

  importSdkName(name: SdkName): string {
    this.#sdkImports.add(name);
    return name;
  }

  callHelper(name: HelperName, ...args: readonly TsExpression[]): TsExpression {
    this.#usedHelpers.add(name);
    return emitCallExpression(name, ...args);
  }

  /** Returns the TypeScript identifier for the recipe's `name`. */
  getVariableName(name: string): string {
    return this.#reservedNames.has(name)
      ? getOrInsertComputed(this.#namesByKey, `variable ${name}`, () =>
          this.allocateName(`${name}_`),
        )
      : name;
  }

  importFunction(functionName: string): string {
    return getOrInsertComputed(this.#namesByKey, `function ${functionName}`, () => {
      const name = this.allocateName(toCamelCase(functionName));
      this.#imports.push(`import ${name} from "./${functionName}";`);
      return name;
    });
  }

  /** Declares a local function at the top of the body, once per `key`, and returns its name. */
  declareReader(key: string, preferredName: string, definition: string): string {
    return getOrInsertComputed(this.#namesByKey, `reader ${key}`, () => {
      const name = this.allocateName(preferredName);
      const line = `const ${name} = ${definition};`;
      this.#readerDeclarations.push(line.length > 96 ? line.replace(" => ", " =>\n  ") : line);
      return name;
    });
  }

  allocateName(preferredName: string): string {
    const name = findUnusedName(preferredName, [...this.#usedNames, ...this.#reservedNames]);
    this.#usedNames.add(name);
    return name;
  }

  renderSource(
    declaration: { name: string; description?: string | undefined; isAsync: boolean },
    body: readonly string[],
  ): string {
    const name = this.allocateName(toCamelCase(declaration.name));
    const statements =
      this.#readerDeclarations.length > 0 ? [this.#readerDeclarations.join("\n"), ...body] : body;
    const block = formatBlock(statements);
    const parameters = /\bcaps\b/.test(block)
      ? `${/\binput\b/.test(block) ? "" : "_"}input, caps`
      : "input";
    for (const helperName of this.#usedHelpers)
      for (const dependency of getHelperDependencies(helperName)) this.#usedHelpers.add(dependency);
    const sdkImports = [...this.#sdkImports].sort((a, b) =>
      a.toLowerCase() < b.toLowerCase() ? -1 : 1,
    );
    const signature = `const ${name}: Fn<"${declaration.name}"> = ${declaration.isAsync ? "async " : ""}(${parameters}) =>`;
    return `${[
      [`import { ${sdkImports.join(", ")} } from "ringside:sdk";`, ...this.#imports].join("\n"),
      `${declaration.description ? `${formatComment(declaration.description)}\n` : ""}${signature} ${block};`,
      `export default ${name};`,
      ...[...this.#usedHelpers].map((helperName) => HELPER_SOURCES[helperName]),
    ].join("\n\n")}\n`;
  }
}
