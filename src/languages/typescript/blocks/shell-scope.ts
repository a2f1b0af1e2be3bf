import type { Action, Definitions, Kind } from "../../../kernel-sim";
import { COMMON_DECLARATIONS, HELPER_NAMES } from "../sdk/common-declarations";
import { ACT_METHODS } from "../sdk/generate-sdk";
import { emitKindTypes, type ExposedKind } from "../sdk/kind-types";
import {
  buildAsyncSignature,
  emitMethod,
  buildMethodOwners,
  type SdkMethod,
  type MethodOwner,
} from "../sdk/methods";
import { emitInterface } from "../sdk/emit-type";
import { listCommands } from "./list-commands";

export const SHELL_MODULE = "ringside:shell";
export const OWNER_SUFFIX = "Commands";

/** The subset of a workspace that is visible to one principal. */
export interface ExportedDefinitions extends Pick<Definitions, "drivers" | "ops"> {
  readonly kinds: ReadonlyMap<string, ExposedKind>;
  readonly capabilities: ReadonlySet<string>;
  readonly actions: readonly Action[];
}

/**
 * The shell API as types, values and help text, all generated from one list so that they stay
 * consistent.
 */
export interface ShellScope {
  /** The ambient module from which the checker imports `names` into each block. */
  readonly declarations: string;
  readonly names: readonly string[];
  /**
   * Maps each value name to its expression, in which `$sdk` is the SDK and `$caps` is the
   * capability token.
   */
  readonly values: ReadonlyMap<string, string>;
  /** The help text for `:commands`. */
  readonly commands: string;
}

/** A `MethodOwner` with the names used in a block. Each `key` is the original name in the SDK. */
interface ShellGlobal extends MethodOwner {
  readonly key: string;
  readonly methods: readonly (SdkMethod & { readonly key: string })[];
}

/** Names that a driver cannot have in a block, where it is a global without the `sys.` prefix. */
const RESERVED_NAMES = [
  ...HELPER_NAMES,
  ...ACT_METHODS.map(({ name }) => name),
  ...`act arguments await break case catch class const continue debugger default delete do else enum
  eval export extends false finally for function globalThis if implements import in instanceof
  interface let new null package private protected public return static super switch this throw true
  try typeof undefined var void while with yield`.split(/\s+/),
];

export function buildShellScope(exportedDefinitions: ExportedDefinitions): ShellScope {
  const globals = buildGlobals(exportedDefinitions);
  const kinds = [...exportedDefinitions.kinds.values()];
  const readableKinds = kinds.filter(({ name }) =>
    exportedDefinitions.capabilities.has(`${name}.read`),
  );
  const values = new Map([
    ...HELPER_NAMES.map((name) => [name, `$sdk.${name}`] as const),
    ...ACT_METHODS.map(({ name }) => [name, `$sdk.sys.${name}`] as const),
    ...globals.map((shellGlobal) => [shellGlobal.name, emitGlobalValue(shellGlobal)] as const),
  ]);
  const declarations = [
    `declare module "${SHELL_MODULE}" {`,
    ...kinds.flatMap(emitKindTypes),
    ...globals.flatMap(({ name, methods }) => [
      emitInterface(
        name + OWNER_SUFFIX,
        methods.map((method) => emitMethod(method)),
      ),
      `export const ${name}: ${name}${OWNER_SUFFIX};`,
    ]),
    ...ACT_METHODS.map(({ name, result }) => `export function ${name}(): ${result};`),
    emitRowTypes(readableKinds),
    COMMON_DECLARATIONS,
    "}",
  ];
  const typeNames = ["Json", "Row", ...readableKinds.map(({ name }) => `${name}Row`)];
  return {
    declarations: declarations.join("\n"),
    names: [...new Set([...values.keys(), ...typeNames])],
    values,
    commands: listCommands(globals, ACT_METHODS, kinds),
  };
}

function buildGlobals(exportedDefinitions: ExportedDefinitions): ShellGlobal[] {
  const actions = exportedDefinitions.actions.map((action) => ({
    name: action.name,
    capability: action.name,
    description: action.description ?? "",
    ...buildAsyncSignature(action),
  }));
  const exposedOwners = buildMethodOwners(exportedDefinitions).map((owner) => ({
    ...owner,
    methods: owner.methods.filter(({ capability }) =>
      exportedDefinitions.capabilities.has(capability),
    ),
  }));
  return [
    { name: "act", key: "act", methods: actions },
    ...assignIdentifiers(exposedOwners, RESERVED_NAMES),
  ]
    .filter(({ methods }) => methods.length > 0)
    .map((owner) => ({ ...owner, methods: assignIdentifiers(owner.methods) }));
}

/** Uses `bind`, which adds no stack frame, so that an error is located at the user's call. */
function emitGlobalValue({ key: ownerKey, methods }: ShellGlobal): string {
  const members = methods.map(
    ({ name, key }) => `["${name}"]: $sdk.sys["${ownerKey}"]["${key}"].bind(undefined, $caps)`,
  );
  return `{ ${members.join(", ")} }`;
}

function emitRowTypes(kinds: readonly Kind[]): string {
  const rows = emitInterface(
    "Rows",
    kinds.map(({ name }) => `${name}: ${name}Row;`),
  );
  return `${rows}\nexport type Row<Kind extends keyof Rows> = Rows[Kind];`;
}

/**
 * Converts each `name` to camelCase. Appends underscores to one that collides, as `a-1` does with
 * `a1`.
 */
function assignIdentifiers<T extends { readonly name: string }>(
  items: readonly T[],
  reservedNames: readonly string[] = [],
): (T & { readonly key: string })[] {
  const originalNames = new Set(items.map(({ name }) => name));
  const usedNames = new Set(reservedNames);
  return items.map((item) => {
    let name = item.name.replace(/-+(.?)/g, (_, letter: string) => letter.toUpperCase());
    while (usedNames.has(name) || (name !== item.name && originalNames.has(name))) name += "_";
    usedNames.add(name);
    return { ...item, name, key: item.name };
  });
}
