import type { Definitions, FunctionDefinition } from "../../../kernel-sim";
import { COMMON_DECLARATIONS } from "./common-declarations";
import { emitKindTypes } from "./kind-types";
import { emitMethod, buildMethodOwners, type SdkMethod } from "./methods";
import {
  emitDocComment,
  emitInterface,
  emitPropertyKey,
  emitObjectType,
  emitType,
  emitStringUnion,
} from "./emit-type";

export const SDK_MODULE = "ringside:sdk";

/** The type of each member of a capability token. The checker uses it to recognize token types. */
export const GRANTED_TYPE_NAME = "Granted";

/** The `sys` methods that require no capability. */
export const ACT_METHODS: readonly Omit<SdkMethod, "capability">[] = [
  {
    name: "now",
    parameters: "",
    result: "string",
    description:
      "The Act's start time, which is constant during the Act, such as 2026-07-05T09:30:00.000Z.",
  },
  {
    name: "today",
    parameters: "",
    result: "string",
    description: "The Act's date in UTC, such as 2026-07-05.",
  },
  {
    name: "whoami",
    parameters: "",
    result: "Principal",
    description: "The principal that this Act runs as.",
  },
];

const TOKEN_DECLARATIONS = `
const granted: unique symbol;
interface ${GRANTED_TYPE_NAME} { readonly [granted]: true }
/**
 * A token for the capabilities that a Function declares. It is the Function's second parameter.
 * @example function restock(caps: Caps<"Product.read" | "Product.update">, id: string) { … }
 */
export type Caps<C extends Capability> = { readonly [Name in C]: ${GRANTED_TYPE_NAME} };
/** An object of a kind, as plain data: its id and its stored props. */
export type Row<Kind extends keyof Rows> = Rows[Kind];
/**
 * The type of the Function that ringside.yaml declares under this name.
 * @example const shipOrder: Fn<"ship-order"> = async ({ orderId }, caps) => { … };
 */
export type Fn<Name extends keyof Functions> = Functions[Name];
/** The API for objects and drivers. Reads and writes are synchronous; only Calls are awaited. */
export const sys: Sys;
`;

/** The declarations of the module `ringside:sdk` for one workspace. */
export function generateSdk(definitions: Definitions): string {
  const kinds = [...definitions.kinds.values()];
  const owners = buildMethodOwners(definitions);
  const capabilities = new Set([
    ...owners.flatMap(({ methods }) => methods.map((method) => method.capability)),
    ...[...definitions.functions.values()].flatMap((functionDefinition) => functionDefinition.caps),
  ]);
  const sysMembers = owners.map(({ name, description, methods }) => {
    const members = methods.map((method) => `    ${emitMethodWithToken(method)}\n`).join("");
    return `${emitDocComment(description)}readonly ${emitPropertyKey(name)}: {\n${members}  };`;
  });
  const actMethodMembers = ACT_METHODS.map((method) =>
    emitMethod({
      ...method,
      description: `${method.description} Not available in a pure Function.`,
    }),
  );
  return [
    "// Generated from ringside.yaml. Do not edit.",
    `declare module "${SDK_MODULE}" {`,
    ...kinds.flatMap(emitKindTypes),
    emitInterface(
      "Rows",
      kinds.map(({ name }) => `${name}: ${name}Row;`),
    ),
    emitInterface("Sys", [...sysMembers, ...actMethodMembers]),
    emitInterface("Functions", [...definitions.functions.values()].map(emitFunctionMember)),
    `export type Capability = ${emitStringUnion(capabilities)};`,
    TOKEN_DECLARATIONS,
    COMMON_DECLARATIONS,
    "export {};\n}\n",
  ].join("\n");
}

function emitMethodWithToken(method: SdkMethod): string {
  const { description, capability, extraCapabilitiesType } = method;
  const capabilityUnion = [emitStringUnion([capability]), extraCapabilitiesType]
    .filter(Boolean)
    .join(" | ");
  return emitMethod(
    { ...method, description: `${description} Requires ${capability}.` },
    `caps: Caps<${capabilityUnion}>`,
  );
}

function emitFunctionMember(functionDefinition: FunctionDefinition): string {
  // `void` alone would let a Function return anything.
  const outputType = functionDefinition.output
    ? emitType(functionDefinition.output, "write")
    : "void | undefined";
  const returnType = functionDefinition.pure
    ? outputType
    : `${outputType} | Promise<${outputType}>`;
  const parameters = `input: ${emitObjectType(functionDefinition.input, "read")}, caps: Caps<${emitStringUnion(functionDefinition.caps)}>`;
  return `${emitDocComment(functionDefinition.description)}${emitPropertyKey(functionDefinition.name)}: (${parameters}) => ${returnType};`;
}
