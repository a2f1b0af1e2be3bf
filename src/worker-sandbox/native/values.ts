import { isStackOverflow, isList, type Json } from "../../kernel-sim";
import {
  NonJsonValue,
  classifyObject,
  createUnreadableValueError,
  type GuestValueReader,
} from "../guest/boundary";
import { getClassName } from "../guest/runtime/inspect";

/** Runs `readValue`, which may invoke a user-defined getter or proxy trap that throws. */
function guardRead<T>(readValue: () => T): T {
  try {
    return readValue();
  } catch (error) {
    throw isStackOverflow(error) ? error : createUnreadableValueError();
  }
}

export const nativeReader: GuestValueReader<unknown> = {
  peek(value) {
    if (typeof value === "symbol" || typeof value === "bigint")
      return new NonJsonValue(typeof value);
    if (Object(value) !== value) return value as string | number | boolean | null | undefined;
    return classifyObject(guardRead(() => getClassName(value as object)));
  },
  getLength: (array) => guardRead(() => Number((array as unknown[]).length)),
  getItem: (array, index) => guardRead(() => (array as unknown[])[index]),
  forEachProp(object, visitProp) {
    for (const [key, value] of guardRead(() => Object.entries(object as object)))
      visitProp(key, value);
  },
  release() {},
};

/** Deep-copies `json` so that the guest can mutate it. The original may be a row in the store. */
export function copyIntoGuest<T extends Json | void>(
  json: T,
  onObject?: (copiedObject: object, hostValue: Json) => void,
): T {
  if (typeof json !== "object" || json === null) return json;
  if (isList(json)) return json.map((item) => copyIntoGuest(item, onObject)) as Json as T;
  const copiedObject: Record<string, Json> = { ...json };
  for (const key in copiedObject)
    if (typeof copiedObject[key] === "object")
      copiedObject[key] = copyIntoGuest(copiedObject[key], onObject);
  onObject?.(copiedObject, json);
  return copiedObject as T;
}
