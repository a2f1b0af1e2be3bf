import { isList, isObject, type Json } from "../json";
import type { Type } from "./type";

export interface ObjectRef {
  readonly kind: string;
  readonly id: string;
}

/** Returns the kinds that a value of `type` can refer to, at any depth. */
export function listRefKinds(type: Type): string[] {
  if (type.type === "ref") return [type.kind];
  if (type.type === "list") return listRefKinds(type.of);
  return type.type === "props" ? [...type.props.values()].flatMap(listRefKinds) : [];
}

/** Returns every ref in `value`, which must conform to `type`. */
export function collectRefs(
  type: Type,
  value: Json | undefined,
  refs: ObjectRef[] = [],
): ObjectRef[] {
  if (type.type === "ref" && typeof value === "string") refs.push({ kind: type.kind, id: value });
  else if (type.type === "list" && isList(value)) {
    for (const item of value) collectRefs(type.of, item, refs);
  } else if (type.type === "props" && isObject(value)) {
    for (const [name, propType] of type.props) collectRefs(propType, value[name], refs);
  }
  return refs;
}

export function collectRefIds(type: Type, value: Json | undefined, kind: string): string[] {
  return collectRefs(type, value).flatMap((ref) => (ref.kind === kind ? [ref.id] : []));
}
