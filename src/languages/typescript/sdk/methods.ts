import type { Definitions, Fields, Kind, Op, Type } from "../../../kernel-sim";
import {
  emitDocComment,
  emitPropertyKey,
  isOmittable,
  emitObjectType,
  emitType,
} from "./emit-type";

/** One API method. The SDK prepends a token parameter; the shell does not. */
export interface SdkMethod {
  readonly name: string;
  readonly description: string;
  readonly capability: string;
  /** The type of the additional capabilities that its arguments can require. */
  readonly extraCapabilitiesType?: string;
  readonly generics?: string;
  readonly parameters: string;
  readonly result: string;
}

export function emitMethod(method: Omit<SdkMethod, "capability">, tokenParameter?: string): string {
  const parameters = [tokenParameter, method.parameters].filter(Boolean).join(", ");
  const signature = `${method.generics ?? ""}(${parameters}): ${method.result}`;
  return `${emitDocComment(method.description)}${emitPropertyKey(method.name)}${signature};`;
}

/** A kind or a driver, with its methods. */
export interface MethodOwner {
  readonly name: string;
  readonly description?: string;
  readonly methods: readonly SdkMethod[];
}

export function buildMethodOwners({
  kinds,
  drivers,
  ops,
}: Pick<Definitions, "kinds" | "drivers" | "ops">): MethodOwner[] {
  return [
    ...[...kinds.values()].map((kind) => ({ ...kind, methods: buildKindMethods(kind) })),
    ...[...drivers.values()].map((driver) => ({
      ...driver,
      methods: [...ops.values()].filter((op) => op.driver === driver.name).map(buildOpMethod),
    })),
  ];
}

function buildKindMethods({ name }: Kind): SdkMethod[] {
  const readMethodFields = {
    capability: `${name}.read`,
    extraCapabilitiesType: `${name}Needs[I]`,
    generics: `<I extends keyof ${name}Includes = never>`,
  };
  const rowType = `With<${name}Row, ${name}Includes, NoInfer<I>>`;
  const idParameters = "id: string, options?: { include?: readonly I[] }";
  return [
    {
      ...readMethodFields,
      name: "get",
      description: `Returns the ${name} with this id. Fails the Act if it does not exist.`,
      parameters: idParameters,
      result: rowType,
    },
    {
      ...readMethodFields,
      name: "find",
      description: `Returns the ${name} with this id, or null if it does not exist.`,
      parameters: idParameters,
      result: `${rowType} | null`,
    },
    {
      ...readMethodFields,
      name: "list",
      description: `Returns every matching ${name}, including this Act's staged edits.`,
      parameters: `options?: ListOptions<${name}Filter, I>`,
      result: `${rowType}[]`,
    },
    {
      name: "count",
      description: `Returns the number of matching ${name} objects.`,
      capability: `${name}.read`,
      parameters: `options?: { where?: ${name}Filter }`,
      result: "number",
    },
    {
      name: "create",
      description: `Stages a new ${name} and returns its id.`,
      capability: `${name}.create`,
      parameters: `props: ${name}Draft`,
      result: "string",
    },
    {
      name: "update",
      description: `Stages a change to one ${name}. In patch, undefined leaves a prop unchanged, and null clears it.`,
      capability: `${name}.update`,
      parameters: `id: string, patch: ${name}Patch`,
      result: "void",
    },
    {
      name: "delete",
      description: `Stages the deletion of one ${name}. It is refused if anything still refers to it.`,
      capability: `${name}.delete`,
      parameters: "id: string",
      result: "void",
    },
  ];
}

function buildOpMethod(op: Op): SdkMethod {
  const callDescription =
    "A Call: it is recorded, and replay reuses its result. It may throw a CallError.";
  return {
    name: op.name.slice(op.driver.length + 1),
    description: [op.description, callDescription].filter(Boolean).join(" "),
    capability: op.name,
    ...buildAsyncSignature(op),
  };
}

/** Builds the signature of a Call or an Action, which takes `input` and returns a promise. */
export function buildAsyncSignature(definition: {
  readonly input: Fields;
  readonly output?: Type;
}): Pick<SdkMethod, "parameters" | "result"> {
  const { input, output } = definition;
  const optionalMarker = [...input.values()].every(isOmittable) ? "?" : "";
  return {
    parameters: `input${optionalMarker}: ${emitObjectType(input, "write")}`,
    result: `Promise<${output ? emitType(output, "read") : "void"}>`,
  };
}
