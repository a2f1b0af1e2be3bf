import { suggestName } from "../../problem";
import type { Kind } from "../../schema/definitions";
import type { ExpressionScope, ValueType } from "../scope";
import { formatExcerpt, type Span } from "../span";
import {
  ANY_TYPE,
  describeValueType,
  INTEGER_TYPE,
  createListType,
  canBeFamily,
  EMPTY_ITEM_TYPE,
  STRING_TYPE,
  unifyTypes,
} from "../value-type";
import { createTerm, type CheckContext } from "./check-context";
import type { MemberRoute, Term } from "./term";

/** A member that can be accessed with `.name`. */
export type TypeMember = { readonly type: ValueType; readonly description?: string | undefined } & (
  | { readonly route: MemberRoute }
  | { readonly route: "follow"; readonly key: string; readonly kind: string }
);

const membersByKind = new WeakMap<Kind, ReadonlyMap<string, TypeMember>>();

/** Returns the members of `type`, excluding methods. */
export function getMembers(
  type: ValueType,
  kinds: ExpressionScope["kinds"],
): ReadonlyMap<string, TypeMember> {
  if (type.type === "props") return buildNestedMembers(type.props);
  const kind = type.type === "object" ? kinds.get(type.kind) : undefined;
  if (kind === undefined) return new Map();
  if (!membersByKind.has(kind)) membersByKind.set(kind, buildObjectMembers(kind));
  return membersByKind.get(kind)!;
}

function buildObjectMembers(kind: Kind): Map<string, TypeMember> {
  const members = new Map<string, TypeMember>();
  members.set("id", { route: "id", type: { type: "ref", kind: kind.name } });
  for (const [name, type] of kind.props) {
    members.set(name, { route: "prop", type, description: type.description });
  }
  for (const [name, { type, description }] of kind.derived) {
    members.set(name, { route: "derived", type, description });
  }
  for (const [name, { kind: targetKind, many, optional }] of kind.links) {
    const objectType: ValueType = { type: "object", kind: targetKind };
    members.set(name, {
      route: "link",
      type: many ? createListType(objectType) : { ...objectType, optional },
    });
  }
  return members;
}

function buildNestedMembers(props: ReadonlyMap<string, ValueType>): Map<string, TypeMember> {
  const members = new Map<string, TypeMember>();
  for (const [key, type] of props) {
    const description = "description" in type ? type.description : undefined;
    members.set(key, { route: "key", type, description });
    const refType = type.type === "list" ? type.of : type;
    if (refType.type !== "ref" || refType.as === undefined || props.has(refType.as)) continue;
    const objectType: ValueType = { type: "object", kind: refType.kind };
    const targetType = {
      ...(refType === type ? objectType : createListType(objectType)),
      optional: type.optional === true,
    };
    members.set(refType.as, {
      route: "follow",
      key,
      kind: refType.kind,
      type: targetType,
      description,
    });
  }
  return members;
}

export function checkMember(context: CheckContext, span: Span, receiver: Term, name: string): Term {
  if (receiver.type.type === "json")
    return createTerm(span, ANY_TYPE, { form: "member", receiver, name, route: "key" });
  const members = getMembers(receiver.type, context.scope.kinds);
  const member = members.get(name);
  if (member?.route === "follow") {
    return createTerm(span, member.type, {
      form: "follow",
      receiver,
      name,
      key: member.key,
      kind: member.kind,
    });
  }
  if (member)
    return createTerm(span, member.type, { form: "member", receiver, name, route: member.route });

  const receiverExcerpt = formatExcerpt(context.text, receiver);
  const ownerLabel =
    receiver.type.type === "object"
      ? receiver.type.kind
      : `${receiverExcerpt}, of type ${describeValueType(receiver.type)},`;
  const fix =
    suggestAlternative(receiverExcerpt, receiver.type, name) ?? suggestName(name, members.keys());
  const problem = {
    code: "unknown-member",
    message: `${ownerLabel} has no member \`${name}\`.`,
    fix,
  };
  return context.reportProblem(
    { start: Math.max(span.start, span.end - name.length), end: span.end },
    problem,
    receiver,
  );
}

function suggestAlternative(
  receiverExcerpt: string,
  type: ValueType,
  name: string,
): string | undefined {
  if (["length", "size", "count"].includes(name) && canBeFamily(type, "list", "string")) {
    return `Use size(${receiverExcerpt}).`;
  }
  if (type.type === "list")
    return `To read it from each item, use ${receiverExcerpt}.map(x, x.${name}).`;
  if (type.type === "ref")
    return `A ref is only an id. Use ${type.kind}.get(${receiverExcerpt}).${name}.`;
  return canBeFamily(type, "map", "object") ? undefined : `If it is a method, call it: ${name}().`;
}

export function checkIndex(context: CheckContext, span: Span, receiver: Term, index: Term): Term {
  const { type } = receiver;
  const createIndexTerm = (itemType: ValueType, keyType: ValueType): Term =>
    createTerm(span, itemType, {
      form: "index",
      receiver,
      index: context.expectType(index, keyType),
    });
  if (type.type === "list") return createIndexTerm(type.of, INTEGER_TYPE);
  if (type.type === "json") return createIndexTerm(ANY_TYPE, ANY_TYPE);
  if (
    index.form === "literal" &&
    typeof index.value === "string" &&
    canBeFamily(type, "map", "object")
  ) {
    return checkMember(context, span, receiver, index.value);
  }
  if (type.type === "props")
    return createIndexTerm(
      [...type.props.values()].reduce(unifyTypes, EMPTY_ITEM_TYPE),
      STRING_TYPE,
    );
  const message = `${formatExcerpt(context.text, receiver)} has type ${describeValueType(type)}; only lists and maps can be indexed.`;
  return context.reportProblem(span, { code: "type-mismatch", message }, receiver, index);
}
