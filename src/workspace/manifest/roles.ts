import type { Grant, Principal, Role } from "../../kernel-sim";
import { createExpressionSource, createTemplate, type YamlPath } from "../../kernel-sim/grammar";
import type { ProblemCollector } from "../problem-collector";
import type { RawManifest } from "./grammar";

export function toRoles(manifest: RawManifest, collector: ProblemCollector): Map<string, Role> {
  const { locate } = collector;
  const roleEntries = [...manifest.roles].map(([name, rawRole]): [string, Role] => {
    const basePath = ["roles", name];
    checkNotOwner(name, basePath, collector);
    const grants = rawRole.grants.map((grant, index): Grant => {
      const path = [...basePath, "grants", index];
      if (typeof grant === "string") return { allow: grant, location: locate(path) };
      const { allow, where, props, else: denialMessage } = grant;
      return {
        allow,
        location: locate([...path, "allow"]),
        ...(where !== undefined && {
          where: createExpressionSource(where, [...path, "where"], locate),
        }),
        ...(props !== undefined && { props }),
        ...(denialMessage !== undefined && {
          else: createTemplate(denialMessage, [...path, "else"], locate),
        }),
      };
    });
    const mocks = new Map(
      [...rawRole.mocks].map(([op, value]) => [
        op,
        createTemplate(value, [...basePath, "mocks", op], locate),
      ]),
    );
    return [name, { ...rawRole, name, location: locate(basePath, "key"), grants, mocks }];
  });
  return new Map(roleEntries);
}

export function toPrincipals(
  manifest: RawManifest,
  collector: ProblemCollector,
): Map<string, Principal> {
  const principalEntries = [...manifest.principals].map(
    ([name, rawPrincipal]): [string, Principal] => {
      const basePath = ["principals", name];
      checkNotOwner(name, basePath, collector);
      collector.resolveName("role", rawPrincipal.role, manifest.roles, [...basePath, "role"]);
      const attributes = Object.fromEntries(rawPrincipal.attrs);
      return [
        name,
        { ...rawPrincipal, name, location: collector.locate(basePath, "key"), attrs: attributes },
      ];
    },
  );
  return new Map(principalEntries);
}

function checkNotOwner(name: string, path: YamlPath, collector: ProblemCollector): void {
  if (name !== "owner") return;
  const message =
    "The name owner is reserved for the built-in role and principal, which have all exports and grants.";
  collector.add({ code: "bad-name", message, fix: "Choose another name." }, path, "key");
}
