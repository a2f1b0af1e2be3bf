import type { Link } from "../../kernel-sim";
import { walkType, type YamlPath } from "../../kernel-sim/grammar";
import type { ProblemCollector } from "../problem-collector";
import type { RawKind } from "./grammar";

/** Builds each kind's links. A kind's id, props, derived props and links share one namespace. */
export function buildLinksByKind(
  kinds: ReadonlyMap<string, RawKind>,
  collector: ProblemCollector,
): Map<string, Map<string, Link>> {
  const linksByKind = new Map([...kinds.keys()].map((kind) => [kind, new Map<string, Link>()]));
  const usedNames = new Set<string>();
  const reserveName = (kind: string, name: string, path: YamlPath, entryPart?: "key"): boolean => {
    const isAvailable = name !== "id" && !usedNames.has(`${kind}.${name}`);
    usedNames.add(`${kind}.${name}`);
    if (!isAvailable) {
      const message = `${kind} already has a member named ${name}.`;
      const fix = name === "id" ? "Every object has an id: remove this." : "Choose another name.";
      collector.add({ code: "duplicate-name", message, fix }, path, entryPart);
    }
    return isAvailable;
  };
  const addLink = (kind: string, link: Link, path: YamlPath): void => {
    if (reserveName(kind, link.name, path)) linksByKind.get(kind)?.set(link.name, link);
  };

  for (const [kind, rawKind] of kinds) {
    for (const section of ["props", "derived"] as const) {
      for (const name of rawKind[section].keys()) {
        reserveName(kind, name, ["kinds", kind, section, name], "key");
      }
    }
  }
  for (const [kind, rawKind] of kinds) {
    for (const [prop, type] of rawKind.props) {
      for (const [refType, refPath] of walkType(type, ["kinds", kind, "props", prop])) {
        if (refType.type !== "ref" || !kinds.has(refType.kind)) continue;
        const isMany = type.type === "list" && type.of === refType;
        if (refType !== type && !isMany) {
          if (refType.inverse !== undefined)
            collector.add(NESTED_INVERSE_PROBLEM, [...refPath, "inverse"], "key");
          continue;
        }
        if (refType.as !== undefined) {
          const isOptional = !isMany && refType.optional === true;
          const link = {
            name: refType.as,
            kind: refType.kind,
            prop,
            inverse: false,
            many: isMany,
            optional: isOptional,
          };
          addLink(kind, link, [...refPath, "as"]);
        }
        if (refType.inverse !== undefined) {
          const link = {
            name: refType.inverse,
            kind,
            prop,
            inverse: true,
            many: true,
            optional: false,
          };
          addLink(refType.kind, link, [...refPath, "inverse"]);
        }
      }
    }
  }
  return linksByKind;
}

const NESTED_INVERSE_PROBLEM = {
  code: "bad-type",
  message: "inverse is allowed only on a top-level ref or list of refs, not inside a nested value.",
  fix: "Remove it, or make the nested object a kind.",
};
