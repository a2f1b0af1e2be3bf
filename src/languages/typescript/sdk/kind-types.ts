import type { Fields, Kind, Link, Type } from "../../../kernel-sim";
import {
  emitDocComment,
  buildTypeDoc,
  emitField,
  emitInterface,
  emitPropertyKey,
  emitType,
} from "./emit-type";

/**
 * A kind restricted to the props that one principal may read. `writableProps` can include
 * unreadable props.
 */
export interface ExposedKind extends Kind {
  readonly writableProps?: Fields;
}

/**
 * Emits the types that a kind's methods reference. Each name is the kind's name plus a suffix, so
 * that a tooltip reads `OrderRow[]` and a kind can be named `Map` or `Promise`.
 */
export function emitKindTypes(kind: ExposedKind): string[] {
  return [...buildKindTypeMembers(kind)].map(([suffix, members]) =>
    emitInterface(kind.name + suffix, members, suffix === "Row" ? kind.description : undefined),
  );
}

/** Returns the members of each type that `emitKindTypes` emits, by suffix. */
export function buildKindTypeMembers(kind: ExposedKind): Map<string, string[]> {
  const props = [...kind.props];
  const writableProps = [...(kind.writableProps ?? kind.props)];
  const links = [...kind.links.values()];
  const derivedProps = [...kind.derived.values()].map(
    ({ name, type, description }): [string, Type] => [
      name,
      { ...type, description: description ?? type.description },
    ],
  );
  const emitReadField = ([prop, type]: [string, Type]): string => emitField(prop, type, "read");
  const capabilityMembers = [
    ...derivedProps.map(([prop]) => `${emitPropertyKey(prop)}: never;`),
    ...links.map((link) => `${emitPropertyKey(link.name)}: "${link.kind}.read";`),
  ];
  const filterFields = [...props, ...derivedProps].map(([prop, type]) =>
    emitOptionalField(prop, type, "Match"),
  );
  if (!kind.props.has("or") && !kind.derived.has("or")) {
    filterFields.push(
      `/** At least one of these must match too. */ or?: readonly ${kind.name}Filter[];`,
    );
  }
  return new Map([
    ["Row", ["id: string;", ...props.map(emitReadField)]],
    ["Includes", [...derivedProps.map(emitReadField), ...links.map(emitLinkField)]],
    ["Needs", capabilityMembers],
    ["Filter", ["id?: Match<string>;", ...filterFields]],
    [
      "Draft",
      ["id?: string;", ...writableProps.map(([prop, type]) => emitField(prop, type, "write"))],
    ],
    [
      "Patch",
      ["id?: string;", ...writableProps.map(([prop, type]) => emitOptionalField(prop, type))],
    ],
  ]);
}

function emitOptionalField(name: string, type: Type, wrapperTypeName?: string): string {
  const text = emitType(type, "write");
  return `${emitDocComment(buildTypeDoc(type))}${emitPropertyKey(name)}?: ${wrapperTypeName ? `${wrapperTypeName}<${text}>` : text};`;
}

function emitLinkField({ name, kind, prop, inverse, many, optional }: Link): string {
  const description = inverse
    ? `Each ${kind} whose ${prop} refers to this object.`
    : `The object that ${prop} refers to.`;
  const suffix = many ? "[]" : optional ? " | null" : "";
  return `${emitDocComment(`${description} Requires ${kind}.read.`)}${emitPropertyKey(name)}: ${kind}Row${suffix};`;
}
