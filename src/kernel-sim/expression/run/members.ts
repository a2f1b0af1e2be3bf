import { getOwnProperty, formatValueForError } from "../../json";
import { getMembers } from "../check/members";
import type { MemberRoute, Term, TermByForm } from "../check/term";
import { ObjectHandle, type ExpressionValue } from "../context";
import { formatExcerpt } from "../span";
import { isValueList, isValueMap } from "../values";
import { createValueTypeError, type CompileContext } from "./compile-context";
import { ExpressionError, type Evaluator, type EvaluationFrame } from "./evaluation-frame";

export function compileMember(context: CompileContext, term: TermByForm<"member">): Evaluator {
  const { name, route } = term;
  const throwNullError = (): never => {
    throw createValueTypeError(context.text, term.receiver, null, ["object"]);
  };
  if (route === "prop" && term.receiver.form === "local") {
    // Specialized closure for the most frequent read, `o.total` in a loop.
    const { slot } = term.receiver.local;
    return (frame) =>
      frame.objects.getProp((frame.locals[slot] as ObjectHandle | null) ?? throwNullError(), name);
  }
  const evaluateReceiver = context.compileTerm(term.receiver);
  if (route === "key") {
    const readKey = createKeyReader(context, term.receiver, formatValueForError(name));
    return (frame) => readKey(evaluateReceiver(frame), name, frame);
  }
  return (frame) =>
    readMember(
      (evaluateReceiver(frame) as ObjectHandle | null) ?? throwNullError(),
      name,
      route,
      frame,
    );
}

function readMember(
  object: ObjectHandle,
  name: string,
  route: MemberRoute | "follow",
  { objects }: EvaluationFrame,
): ExpressionValue {
  if (route === "prop") return objects.getProp(object, name);
  if (route === "derived") return objects.getDerived(object, name);
  return route === "link" ? objects.getLink(object, name) : object.id;
}

/** Reads `key` from a value whose type may be unknown; `undefined` if the key is absent. */
function findKeyValue(
  context: CompileContext,
  container: ExpressionValue,
  key: string,
  frame: EvaluationFrame,
): ExpressionValue | undefined {
  if (!(container instanceof ObjectHandle))
    return isValueMap(container) ? getOwnProperty(container, key) : undefined;
  const member = getMembers({ type: "object", kind: container.kind }, context.kinds).get(key);
  return member && readMember(container, key, member.route, frame);
}

/** `keySource` is the key's source text, for the fix hint. */
function createKeyReader(
  context: CompileContext,
  receiver: Term,
  keySource: string,
): (container: ExpressionValue, key: string, frame: EvaluationFrame) => ExpressionValue {
  const { text } = context;
  const isAttrs =
    receiver.form === "member" &&
    receiver.name === "attrs" &&
    receiver.receiver.form === "name" &&
    receiver.receiver.name === "principal";
  return (container, key, frame) => {
    const value = findKeyValue(context, container, key, frame);
    if (value !== undefined) return value;
    if (!isValueMap(container) && !(container instanceof ObjectHandle))
      throw createValueTypeError(text, receiver, container, ["map"]);
    const isDeclared = receiver.type.type === "props" && receiver.type.props.has(key);
    if (isAttrs || isDeclared) return null;
    const receiverExcerpt = formatExcerpt(text, receiver);
    throw new ExpressionError(
      receiver,
      `${receiverExcerpt} has no key ${formatValueForError(key)}.`,
      `Test it first: ${keySource} in ${receiverExcerpt}.`,
    );
  };
}

export function compileFollow(context: CompileContext, term: TermByForm<"follow">): Evaluator {
  const evaluateReceiver = context.compileTerm(term.receiver);
  const readKey = createKeyReader(context, term.receiver, formatValueForError(term.key));
  return (frame) => {
    const followRef = (id: ExpressionValue): ExpressionValue =>
      typeof id === "string" ? frame.objects.followRef(term.kind, id) : null;
    const ids = readKey(evaluateReceiver(frame), term.key, frame);
    if (!isValueList(ids)) return followRef(ids);
    frame.reserveList(ids.length);
    return ids.map(followRef);
  };
}

/** `has` is true for a declared prop that is not `null`, and for a map key with any value. */
export function compileHas(context: CompileContext, { member }: TermByForm<"has">): Evaluator {
  if (member.form === "member" && member.receiver.type.type !== "object" && !member.type.optional) {
    const evaluateReceiver = context.compileTerm(member.receiver);
    return (frame) =>
      findKeyValue(context, evaluateReceiver(frame), member.name, frame) !== undefined;
  }
  const evaluateMember = context.compileTerm(member);
  return (frame) => evaluateMember(frame) !== null;
}

export function compileIndex(context: CompileContext, term: TermByForm<"index">): Evaluator {
  const { text } = context;
  const evaluateReceiver = context.compileTerm(term.receiver);
  const evaluateIndex = context.compileTerm(term.index);
  const readKey = createKeyReader(context, term.receiver, formatExcerpt(text, term.index));
  return (frame) => {
    const container = evaluateReceiver(frame);
    const key = evaluateIndex(frame);
    if (container === null)
      throw createValueTypeError(text, term.receiver, container, ["list", "map"]);
    if (!isValueList(container)) return readKey(container, toMapKey(text, term.index, key), frame);
    if (typeof key !== "number") throw createValueTypeError(text, term.index, key, ["number"]);
    const item = container[key];
    if (item !== undefined) return item;
    const receiverExcerpt = formatExcerpt(text, term.receiver);
    const message = `Index ${key} is out of range: ${receiverExcerpt} has ${container.length} item${container.length === 1 ? "" : "s"}.`;
    throw new ExpressionError(
      term,
      message,
      `Indexes start at 0. Test size(${receiverExcerpt}) first.`,
    );
  };
}

/** Maps are JSON objects, so a number or boolean key is converted to a string. */
export function toMapKey(text: string, term: Term, key: ExpressionValue): string {
  if (typeof key === "object") throw createValueTypeError(text, term, key, ["string"]);
  return String(key);
}
