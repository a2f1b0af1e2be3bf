import type { Node } from "acorn";
import { simple } from "acorn-walk";
import type { GuestModule } from "../../../languages/typescript/transpile";
import { GUEST_GLOBALS } from "../../guest/globals";
import { hasUnicodeVersionMismatch } from "./unicode";

/** Names that expose engine internals, or built-ins that the SDK does not declare. */
const REFLECTION_NAMES =
  /^(globalThis|Function|Reflect|\.(constructor|getOwnProperty\w+|isFrozen|isSealed|isExtensible|__\w+etter__|toLocale\w+|localeCompare|[gs]etYear|captureStackTrace|stackTraceLimit))$/;
/** The identifiers that `insertGuards` inserts. */
const RESERVED_NAME_PATTERN = /\$(watch|pow|thrown)\b/;
const UNICODE_DEPENDENT_NAMES =
  /^(RegExp|\.(toUpperCase|toLowerCase|normalize)|\/.*\/\w*[iuv]\w*)$/s;
const FLOAT_STORAGE_NAME_PATTERN = /^(Float\d+Array|\.setFloat\d+)$/;
const BYTE_ACCESS_NAME_PATTERN = /^(ArrayBuffer|DataView|\.buffer)$/;
/**
 * On an array-like object these can run for days, and V8 cannot terminate a thread that is inside
 * one.
 */
const UNINTERRUPTIBLE_SEARCH_PATTERN = /^(Array\.prototype|\[\])\.(indexOf|lastIndexOf|includes)$/;
/** The targets for which `**=` can be rewritten, because evaluating them twice has no effect. */
const SIMPLE_TARGET_PATTERN = /^[\w$]+(\.#?[\w$]+|\[[\w$]+\])?$/;

/**
 * Finds code that makes the result engine-dependent in a way that no run-time check would detect.
 * Returns the reason as a verb phrase, such as "uses Reflect", or `undefined`.
 */
export function findEngineDependence(modules: readonly GuestModule[]): string | undefined {
  /** Variables as `name`, members as `.name`, and regular expressions as their source text. */
  const names = new Set<string>();
  let unsupportedSyntax: string | undefined;
  for (const module of modules) {
    const getNodeText = ({ start, end }: Node): string => module.code.slice(start, end);
    const addMemberName = (key: Node, isComputed: boolean): void => {
      if (!isComputed || key.type === "Literal")
        names.add(`.${getNodeText(key).replace(/["']/g, "")}`);
    };
    simple(module.ast, {
      Identifier: ({ name }) => names.add(name),
      Literal: (node) => node.regex && names.add(getNodeText(node)),
      MemberExpression(node) {
        addMemberName(node.property, node.computed);
        unsupportedSyntax ??= UNINTERRUPTIBLE_SEARCH_PATTERN.exec(getNodeText(node))?.[0];
      },
      ObjectPattern({ properties }) {
        for (const property of properties)
          if ("key" in property) addMemberName(property.key, property.computed);
      },
      AssignmentExpression({ operator, left }) {
        const target = getNodeText(left);
        const isUnsupported =
          GUEST_GLOBALS.includes(target) ||
          (operator === "**=" && !SIMPLE_TARGET_PATTERN.test(target));
        if (isUnsupported) unsupportedSyntax ??= `${target} ${operator}`;
      },
    });
  }

  const findName = (pattern: RegExp): string | undefined =>
    [...names].find((name) => pattern.test(name));
  const unicodeDependentName = findName(UNICODE_DEPENDENT_NAMES);
  const dependence =
    findName(REFLECTION_NAMES) ??
    modules.map(({ code }) => RESERVED_NAME_PATTERN.exec(code)?.[0]).find(Boolean) ??
    unsupportedSyntax ??
    // The bit pattern of a NaN depends on the processor.
    (findName(FLOAT_STORAGE_NAME_PATTERN) && findName(BYTE_ACCESS_NAME_PATTERN)) ??
    (unicodeDependentName !== undefined && hasUnicodeVersionMismatch()
      ? unicodeDependentName
      : undefined);
  return dependence && `uses ${dependence}`;
}
