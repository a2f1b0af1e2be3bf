import {
  isObject,
  type Action,
  type Driver,
  type FunctionDefinition,
  type Json,
  type Kind,
  type Op,
  type Principal,
  type Role,
  type Validation,
} from "../../kernel-sim";
import { isSourceFile, listYamlFiles, type Files } from "../files";
import { readYaml } from "../yaml/read-yaml";
import { formatCode, OpaqueValue, toOpaqueValue, type Attributes } from "./attributes";
import type { NameMapping } from "./renames";
import { getFieldAttributes, getTypeAttributes } from "./type-attributes";
import { collectFunctionModules, type ComparedVersion } from "./version";

export type DeclarationType =
  | "workspace"
  | "kind"
  | "prop"
  | "derived"
  | "rule"
  | "function"
  | "module"
  | "recipe"
  | "action"
  | "driver"
  | "op"
  | "role"
  | "principal"
  | "limit"
  | "test";

/** Something that a version declares, without source locations. */
export interface Declaration {
  readonly type: DeclarationType;
  /** A prop's name includes its kind: `Order.total`. A rule has the name of its kind or Action. */
  readonly name: string;
  /** The name in the version after, if that can differ. */
  readonly mappedName?: string;
  /** Distinguishes the rules of one kind or Action. */
  readonly rule?: string;
  /** The kind or Action that this is part of, by its name in the version after. */
  readonly parent?: { readonly type: "kind" | "action"; readonly name: string };
  /** Shown when the declaration is added or removed. */
  readonly summary?: string;
  readonly attributes: Attributes;
}

/** Lists everything that `version` declares, with references renamed by `mapping`. */
export function listDeclarations(
  { definitions, files }: ComparedVersion,
  mapping: NameMapping,
): Declaration[] {
  const { name, description, dropped, kinds, functions, actions, drivers, ops, roles, principals } =
    definitions;
  const functionPaths = new Set(Array.from(functions.values(), ({ file }) => file));
  return [
    {
      type: "workspace",
      name,
      mappedName: "",
      attributes: { description: toOpaqueValue(description), dropped: joinNames(dropped) },
    },
    ...[...kinds.values()].flatMap((kind) => listKindDeclarations(kind, mapping)),
    ...Array.from(functions.values(), (definition) => describeFunction(definition, files, mapping)),
    ...[...files]
      .filter(([path]) => isSourceFile(path) && !functionPaths.has(path))
      .map(([path, text]): Declaration => ({
        type: "module",
        name: path,
        attributes: { code: new OpaqueValue(text) },
      })),
    ...listFileDeclarations("recipe", files),
    ...[...actions.values()].flatMap(listActionDeclarations),
    ...Array.from(drivers.values(), describeDriver),
    ...Array.from(ops.values(), (op) => describeOp(op, mapping)),
    ...Array.from(roles.values(), (role) => describeRole(role, mapping)),
    ...Array.from(principals.values(), describePrincipal),
    ...Object.entries(definitions.limits).map(([limitName, value]): Declaration => ({
      type: "limit",
      name: limitName,
      summary: formatCode(value),
      attributes: { value },
    })),
    ...listFileDeclarations("test", files),
  ];
}

function listKindDeclarations(kind: Kind, mapping: NameMapping): Declaration[] {
  const { name, data } = kind;
  const parent = { type: "kind", name: mapping.mapKind(name) } as const;
  const mapProp = (prop: string): string => mapping.mapProp(name, prop);
  const describeMember = (
    type: "prop" | "derived",
    prop: string,
    attributes: Attributes,
  ): Declaration => ({
    type,
    name: `${name}.${prop}`,
    mappedName: `${parent.name}.${mapProp(prop)}`,
    parent,
    summary: formatCode(attributes.type as string),
    attributes,
  });
  return [
    {
      type: "kind",
      name,
      mappedName: parent.name,
      attributes: {
        description: toOpaqueValue(kind.description),
        "data file": data?.file,
        key: data?.key.join(", ") ?? joinNames(kind.keyProps.map(mapProp)),
        dateOrder: data?.dateOrder,
        decimalMark: data?.decimalMark,
        was: joinNames(kind.was),
        dropped: joinNames(kind.dropped),
      },
    },
    ...Array.from(kind.props, ([prop, type]) =>
      describeMember("prop", prop, getTypeAttributes(type, mapping)),
    ),
    ...Array.from(kind.derived, ([prop, derived]) =>
      describeMember("derived", prop, {
        ...getTypeAttributes(derived.type, mapping),
        description: toOpaqueValue(derived.description),
        ...("expr" in derived
          ? { expr: derived.expr.text.trim() }
          : { function: derived.function }),
      }),
    ),
    ...kind.unique.map((props): Declaration => ({
      type: "rule",
      name,
      mappedName: parent.name,
      parent,
      rule: `unique: [${props.map(mapProp).join(", ")}]`,
      attributes: {},
    })),
    ...kind.validate.map((validation) => describeValidation(validation, name, parent, mapProp)),
  ];
}

function describeValidation(
  validation: Validation,
  name: string,
  parent: NonNullable<Declaration["parent"]>,
  mapField = (field: string): string => field,
): Declaration {
  const owner = { type: "rule", name, mappedName: parent.name, parent } as const;
  if ("function" in validation)
    return { ...owner, rule: `function: ${validation.function}`, attributes: {} };
  const { require, else: message, field } = validation;
  return {
    ...owner,
    rule: `require: ${require.text.trim()}`,
    attributes: { else: message?.value, field: field && mapField(field) },
  };
}

function describeFunction(
  definition: FunctionDefinition,
  files: Files,
  mapping: NameMapping,
): Declaration {
  const { name, description, file, input, output, caps, pure } = definition;
  const codeAttributes = Array.from(collectFunctionModules(definition, files), ([path, text]) => [
    path === file ? "code" : `imported module ${formatCode(path)}`,
    new OpaqueValue(text),
  ]);
  return {
    type: "function",
    name,
    attributes: {
      description: toOpaqueValue(description),
      ...getFieldAttributes(input, mapping, "input"),
      ...getTypeAttributes(output, mapping, "output"),
      caps: new OpaqueValue(caps.map(mapping.mapCapability).sort()),
      pure,
      ...Object.fromEntries(codeAttributes),
    },
  };
}

/** Describes each recipe or test by its parsed YAML, which has no comments and no layout. */
function listFileDeclarations(type: "recipe" | "test", files: Files): Declaration[] {
  return listYamlFiles(`${type}s`, files).map(([path, text]) => {
    const { data } = readYaml(path, text);
    const entries = Object.entries(isObject(data) ? data : { text });
    return {
      type,
      name: path.replace(/^\w+\/|\.ya?ml$/g, ""),
      mappedName: path,
      attributes: Object.fromEntries(entries.map(([key, value]) => [key, new OpaqueValue(value)])),
    };
  });
}

/** An Action's input, output and capabilities are those of its body, which is listed separately. */
function listActionDeclarations(action: Action): Declaration[] {
  const { name, description, body, versioned, validate } = action;
  return [
    {
      type: "action",
      name,
      attributes: { description: toOpaqueValue(description), ...body, versioned },
    },
    ...validate.map((validation) => describeValidation(validation, name, { type: "action", name })),
  ];
}

function describeDriver({ name, description, oauth }: Driver): Declaration {
  const { tokenUrl, ...client } = oauth ?? {};
  const { origin, path } = splitUrl(tokenUrl);
  return {
    type: "driver",
    name,
    summary: origin && `OAuth at ${formatCode(origin)}`,
    attributes: {
      description: toOpaqueValue(description),
      "tokenUrl origin": origin,
      "tokenUrl path": path,
      ...Object.fromEntries(
        Object.entries<Json>(client).map(([key, value]) => [key, toOpaqueValue(value)]),
      ),
    },
  };
}

function describeOp(op: Op, mapping: NameMapping): Declaration {
  const { name, effect, idempotencyKey, retry, concurrency, http } = op;
  const { origin, path } = splitUrl(http?.url);
  // A header's value can be a credential, so a message does not repeat it.
  const headerAttributes = Array.from(http?.headers ?? [], ([header, value]) => [
    `header ${formatCode(header)}`,
    new OpaqueValue(value),
  ]);
  return {
    type: "op",
    name,
    summary: http && formatCode(`${http.method} ${http.url}`),
    attributes: {
      origin,
      path,
      method: http?.method,
      ...Object.fromEntries(headerAttributes),
      query: joinNames(http?.query),
      body: http?.body,
      responseHeaders: joinNames([...(http?.responseHeaders ?? [])].map(String).sort()),
      responseBody: http?.responseBody,
      description: toOpaqueValue(op.description),
      effect,
      ...getFieldAttributes(op.input, mapping, "input"),
      ...getTypeAttributes(op.output, mapping, "output"),
      mock: toOpaqueValue(op.mock?.value),
      mockError: toOpaqueValue(op.mockError?.value),
      idempotencyKey,
      retry,
      concurrency,
    },
  };
}

/** `compareAuthority` gives the details. */
function describeRole(role: Role, { mapCapability }: NameMapping): Declaration {
  const grants = role.grants.map(({ allow, where, props, else: message }) =>
    JSON.stringify([mapCapability(allow), where?.text.trim(), props?.toSorted(), message?.value]),
  );
  const mocks = Array.from(role.mocks, ([op, { value }]) => [op, value]);
  return {
    type: "role",
    name: role.name,
    attributes: {
      description: toOpaqueValue(role.description),
      exports: new OpaqueValue(role.exports.map(mapCapability).sort()),
      grants: new OpaqueValue(grants.sort()),
      mocks: new OpaqueValue(Object.fromEntries(mocks)),
    },
  };
}

function describePrincipal({ name, description, role, attrs }: Principal): Declaration {
  return {
    type: "principal",
    name,
    summary: `role ${formatCode(role)}`,
    attributes: { description: toOpaqueValue(description), role, attrs: new OpaqueValue(attrs) },
  };
}

/** Normalizes the origin, so that a look-alike Unicode host appears in Punycode. */
function splitUrl(url: string | undefined): { origin?: string; path?: string } {
  if (url === undefined) return {};
  const [, origin = url, path] = /^(\w+:\/\/[^/?#]*)(.*)$/s.exec(url) ?? [];
  return { origin: URL.canParse(origin) ? new URL(origin).origin : origin, path: path || "/" };
}

function joinNames(names: readonly string[] | undefined): string | undefined {
  return names?.join(", ") || undefined;
}
