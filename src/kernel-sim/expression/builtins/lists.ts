import type { ExpressionValue } from "../context";
import type { ValueType } from "../scope";
import {
  INTEGER_TYPE,
  getItemType,
  createListType,
  toNullableType,
  STRING_TYPE,
} from "../value-type";
import { getIdentityKey, isValueList, sortByKeys, type ValueList, type ValueMap } from "../values";
import {
  LIST_PARAM,
  NUMBER_PARAM,
  STRING_PARAM,
  type Builtin,
  type BuiltinArgument,
} from "./builtin";
import { toCodePoints } from "./text";

const inferSameListType = ([listArgument]: readonly BuiltinArgument[]): ValueType =>
  createListType(getItemType(listArgument!.type));

const createExtremumBuiltin = (name: "min" | "max", description: string): Builtin => ({
  name,
  style: "method",
  usage: `list.${name}()`,
  description,
  params: [LIST_PARAM],
  itemFamilies: ["number", "string"],
  inferType: ([listArgument]) => toNullableType(getItemType(listArgument!.type)),
  run([items]: [readonly (number | string)[]]) {
    let extremum = items[0] ?? null;
    for (const item of items) {
      if (typeof item !== typeof extremum)
        throw new RangeError("The list mixes numbers and strings.");
      if (name === "min" ? item < extremum! : item > extremum!) extremum = item;
    }
    return extremum;
  },
});

export const LIST_BUILTINS: readonly Builtin[] = [
  {
    name: "size",
    style: "both",
    usage: "size(x)",
    description: "The number of items in a list, characters in a string, or keys in a map.",
    params: [["list", "string", "map"]],
    inferType: () => INTEGER_TYPE,
    run([value]: [ValueList | string | ValueMap], frame) {
      if (isValueList(value)) return value.length;
      if (typeof value === "string") return toCodePoints(value).length;
      const { length } = Object.keys(value);
      frame.chargeSteps(length);
      return length;
    },
  },
  createExtremumBuiltin("min", "The minimum item; null for an empty list."),
  createExtremumBuiltin("max", "The maximum item; null for an empty list."),
  {
    name: "distinct",
    style: "method",
    usage: "list.distinct()",
    description: "Removes duplicates, keeping the first occurrence of each item.",
    params: [LIST_PARAM],
    inferType: inferSameListType,
    run([items]: [ValueList], frame) {
      frame.reserveList(items.length * 2);
      const seenKeys = new Set<unknown>();
      return items.filter((item) => seenKeys.size < seenKeys.add(getIdentityKey(item, frame)).size);
    },
  },
  {
    name: "flatten",
    style: "method",
    usage: "list.flatten()",
    description: "Removes one level of nesting.",
    params: [LIST_PARAM],
    inferType([listArgument]) {
      const item = getItemType(listArgument!.type);
      return createListType(item.type === "list" ? item.of : item);
    },
    run([items]: [ValueList], frame) {
      const flatItems: ExpressionValue[] = [];
      for (const item of items) {
        const items = isValueList(item) ? item : [item];
        frame.reserveList(items.length);
        for (const innerItem of items) flatItems.push(innerItem);
      }
      return flatItems;
    },
  },
  {
    name: "sort",
    style: "method",
    usage: "list.sort()",
    description: "The numbers or strings in ascending order.",
    params: [LIST_PARAM],
    itemFamilies: ["number", "string"],
    inferType: inferSameListType,
    run: ([items]: [ValueList], frame) => sortByKeys(items, items, frame),
  },
  {
    name: "reverse",
    style: "method",
    usage: "list.reverse()",
    description: "The items in reverse order.",
    params: [LIST_PARAM],
    inferType: inferSameListType,
    run([items]: [ValueList], frame) {
      frame.reserveList(items.length);
      return items.toReversed();
    },
  },
  {
    name: "take",
    style: "method",
    usage: "list.take(n)",
    description: "The first n items, or all if there are fewer.",
    params: [LIST_PARAM, NUMBER_PARAM],
    inferType: inferSameListType,
    run([items, itemCount]: [ValueList, number], frame) {
      if (!Number.isInteger(itemCount) || itemCount < 0)
        throw new RangeError(`take(n) requires a non-negative integer, but n is ${itemCount}.`);
      frame.reserveList(Math.min(itemCount, items.length));
      return items.slice(0, itemCount);
    },
  },
  {
    name: "join",
    style: "method",
    usage: "list.join(separator)",
    description: "Concatenates the items into one string.",
    params: [LIST_PARAM, STRING_PARAM],
    requiredCount: 1,
    itemFamilies: ["string", "number", "boolean"],
    inferType: () => STRING_TYPE,
    run([items, separator = ""]: [readonly (string | number | boolean)[], string?], frame) {
      const itemTexts = items.map(String);
      frame.reserveString(
        itemTexts.reduce((totalLength, text) => totalLength + text.length + separator.length, 0),
      );
      return itemTexts.join(separator);
    },
  },
];
