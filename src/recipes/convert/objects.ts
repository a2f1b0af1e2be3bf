import type { Term, TermByForm, ValueType } from "../../kernel-sim";
import { toCamelCase } from "../naming";
import {
  formatMemberAccess,
  emitArrowFunction,
  emitCallExpression,
  createTsExpression,
  formatPropertyKey,
  emitLiteral,
  emitMethodCall,
  emitObjectLiteral,
  formatOperand,
  type TsExpression,
} from "./syntax";
import type { EmitContext } from "./emit-context";

const CAPS_ARGUMENT = createTsExpression("caps");

/** Emits `sys.<owner>.<name>(caps, …)`. */
export function emitSysCall(
  { file }: Pick<EmitContext, "file">,
  ownerName: string,
  name: string,
  ...args: TsExpression[]
): TsExpression {
  return emitCallExpression(
    formatMemberAccess(formatMemberAccess(file.importSdkName("sys"), ownerName), name),
    CAPS_ARGUMENT,
    ...args,
  );
}

export function emitMember(context: EmitContext, term: TermByForm<"member">): TsExpression {
  const { receiver, name, route } = term;
  if (receiver.type.type === "json") return emitUntypedKey(context, receiver, emitLiteral(name));
  if (route === "id") return emitObjectId(context, receiver);
  const receiverCode = context.emitRequired(receiver);
  if (receiver.type.type !== "object")
    return createTsExpression(formatMemberAccess(formatOperand(receiverCode), name));
  const { kind } = receiver.type;
  const emitStoredProp = (prop: string): TsExpression => {
    const isStale = context.mutations.canPropChange(kind, prop) && !context.isFresh(receiver);
    return createTsExpression(
      formatMemberAccess(
        formatOperand(isStale ? emitReload(context, kind, receiverCode) : receiverCode),
        prop,
      ),
    );
  };
  if (route === "prop") return emitStoredProp(name);

  const link = context.kinds.get(kind)?.links.get(name);
  const refType = link && context.kinds.get(link.inverse ? link.kind : kind)?.props.get(link.prop);
  if (link && refType?.type === "ref") {
    if (!link.inverse)
      return emitRefLookup(context, link.kind, emitStoredProp(link.prop), link.optional);
    const whereClause = emitObjectLiteral([[link.prop, emitObjectId(context, receiver)]]);
    return emitSysCall(context, link.kind, "list", emitObjectLiteral([["where", whereClause]]));
  }
  const readCall = emitSysCall(
    context,
    kind,
    "get",
    createTsExpression("id"),
    createTsExpression(`{ include: ["${name}"] }`),
  );
  const readerName = context.file.declareReader(
    `${kind}.${name}`,
    toCamelCase(`get-${name}`),
    `({ id }: { id: string }) => ${readCall.text}.${name}`,
  );
  return emitCallExpression(readerName, receiverCode);
}

/** For an input's object, emits the input's ref itself instead of a lookup. */
function emitObjectId(context: EmitContext, object: Term): TsExpression {
  const isInputRef = object.form === "follow" && !object.type.optional;
  return createTsExpression(
    isInputRef
      ? formatMemberAccess(formatOperand(context.emitRequired(object.receiver)), object.key)
      : `${formatOperand(context.emitRequired(object))}.id`,
  );
}

export function emitUntypedKey(
  context: EmitContext,
  receiver: Term,
  key: TsExpression,
): TsExpression {
  const isAttrs =
    receiver.form === "member" &&
    receiver.name === "attrs" &&
    receiver.receiver.form === "name" &&
    receiver.receiver.name === "principal";
  if (!isAttrs) return context.file.callHelper("getValue", context.emitTerm(receiver), key);
  return createTsExpression(`${context.emitTerm(receiver).text}[${key.text}] ?? null`, "??");
}

export function emitFollow(
  context: EmitContext,
  { receiver, key, kind, type }: TermByForm<"follow">,
): TsExpression {
  const ids = createTsExpression(
    formatMemberAccess(formatOperand(context.emitRequired(receiver)), key),
  );
  if (type.type !== "list") return emitRefLookup(context, kind, ids, type.optional);
  const callback = emitArrowFunction(
    "id",
    emitSysCall(context, kind, "get", createTsExpression("id")),
  );
  return type.optional
    ? createTsExpression(`${ids.text}?.map(${callback.text}) ?? null`, "??")
    : emitMethodCall(ids, "map", callback);
}

function emitRefLookup(
  context: EmitContext,
  kind: string,
  id: TsExpression,
  isOptional: boolean | undefined,
): TsExpression {
  return isOptional
    ? emitNullableLookup(context, kind, "get", id)
    : emitSysCall(context, kind, "get", id);
}

/** Emits a lookup by an `id` that may be `null`. */
export function emitNullableLookup(
  context: EmitContext,
  kind: string,
  methodName: "get" | "find",
  id: TsExpression,
): TsExpression {
  const readCall = emitSysCall(context, kind, methodName, createTsExpression("id")).text;
  const definition = `(id: string | null) => (id === null ? null : ${readCall})`;
  return emitCallExpression(
    context.file.declareReader(`${kind} ${methodName}`, `${methodName}${kind}`, definition),
    id,
  );
}

function emitReload(context: EmitContext, kind: string, row: TsExpression): TsExpression {
  const readCall = emitSysCall(context, kind, "get", createTsExpression("id")).text;
  return emitCallExpression(
    context.file.declareReader(kind, `reload${kind}`, `({ id }: { id: string }) => ${readCall}`),
    row,
  );
}

/** Emits `value` with every object in it reloaded, if that object may have changed. */
function emitRefresh(context: EmitContext, value: TsExpression, type: ValueType): TsExpression {
  if (!context.mutations.containsMutableObject(type)) return value;
  if (type.optional) {
    const nonNullValue = emitRefresh(context, createTsExpression("item"), {
      ...type,
      optional: false,
    });
    return createTsExpression(
      `[${value.text}].map((item) => item && ${nonNullValue.text})[0] ?? null`,
      "??",
    );
  }
  if (type.type === "object") return emitReload(context, type.kind, value);
  if (type.type === "list")
    return emitMethodCall(
      value,
      "map",
      emitArrowFunction("item", emitRefresh(context, createTsExpression("item"), type.of)),
    );
  const props = type.type === "props" ? [...type.props] : [];
  return emitObjectLiteral(
    props.map(([key, propType]) => [
      formatPropertyKey(key),
      emitRefresh(
        context,
        createTsExpression(formatMemberAccess(formatOperand(value), key)),
        propType,
      ),
    ]),
  );
}

/** Emits `term` with up-to-date objects, for comparing or passing them as whole values. */
export function emitFreshValue(context: EmitContext, term: Term): TsExpression {
  const value = context.emitTerm(term);
  return context.isFresh(term) ? value : emitRefresh(context, value, term.type);
}
