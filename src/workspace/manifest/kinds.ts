import type { DerivedProp, Kind, Link, Type } from "../../kernel-sim";
import {
  checkFields,
  checkType,
  createExpressionSource,
  type YamlPath,
} from "../../kernel-sim/grammar";
import { findPropForColumn } from "../data/columns";
import { checkPath } from "../files";
import type { ProblemCollector } from "../problem-collector";
import type { RawKind, RawManifest } from "./grammar";
import { buildLinksByKind } from "./links";
import { resolvePureFunction, toValidations, type FunctionSignatures } from "./validations";

export function toKinds(manifest: RawManifest, collector: ProblemCollector): Map<string, Kind> {
  const linksByKind = buildLinksByKind(manifest.kinds, collector);
  checkPreviousNames(manifest.kinds, ["kinds"], collector);
  return new Map(
    [...manifest.kinds].map(([name, rawKind]) => [
      name,
      toKind(name, rawKind, linksByKind.get(name) ?? new Map(), manifest, collector),
    ]),
  );
}

function toKind(
  name: string,
  rawKind: RawKind,
  links: ReadonlyMap<string, Link>,
  manifest: RawManifest,
  collector: ProblemCollector,
): Kind {
  const basePath = ["kinds", name];
  const {
    description,
    props,
    unique,
    was: previousNames,
    dropped,
    from,
    key,
    dateOrder,
    decimalMark,
  } = rawKind;
  collector.problems.push(
    ...checkFields(props, manifest.kinds, [...basePath, "props"], collector.locate),
  );
  checkPreviousNames(props, [...basePath, "props"], collector);
  unique.forEach((names, index) => {
    for (const prop of names)
      collector.resolveName("prop", prop, props, [...basePath, "unique", index]);
  });
  rawKind.validate.forEach((validation, index) => {
    if (validation.function === undefined) return;
    const path = [...basePath, "validate", index, "function"];
    resolveObjectFunction(name, validation.function, manifest.functions, path, collector);
  });
  const pathProblem = from === undefined ? undefined : checkPath(from);
  if (pathProblem) collector.add(pathProblem, [...basePath, "from"]);

  return {
    name,
    description,
    location: collector.locate(basePath, "key"),
    props,
    derived: toDerivedProps(name, rawKind, manifest, collector),
    links,
    keyProps: getKeyProps(rawKind, basePath, collector),
    unique,
    validate: toValidations(rawKind.validate, basePath, collector.locate),
    was: previousNames,
    dropped,
    ...(from !== undefined &&
      !pathProblem && { data: { file: from, key, dateOrder, decimalMark } }),
  };
}

function toDerivedProps(
  kind: string,
  rawKind: RawKind,
  manifest: RawManifest,
  collector: ProblemCollector,
): Map<string, DerivedProp> {
  const entries = [...rawKind.derived].map(([name, rawDerived]): [string, DerivedProp] => {
    const basePath = ["kinds", kind, "derived", name];
    const commonFields = {
      name,
      description: rawDerived.description,
      location: collector.locate(basePath, "key"),
    };
    if (rawDerived.expr !== undefined) {
      collector.problems.push(
        ...checkType(rawDerived.type, manifest.kinds, basePath, collector.locate),
      );
      const expressionSource = createExpressionSource(
        rawDerived.expr,
        [...basePath, "expr"],
        collector.locate,
      );
      return [name, { ...commonFields, type: rawDerived.type, expr: expressionSource }];
    }
    const path = [...basePath, "function"];
    const functionSignature = resolveObjectFunction(
      kind,
      rawDerived.function,
      manifest.functions,
      path,
      collector,
    );
    if (functionSignature && !functionSignature.output) {
      const message = `${rawDerived.function} has no output, so it cannot compute ${kind}.${name}.`;
      collector.add({ code: "bad-signature", message, fix: "Declare its output." }, path);
    }
    return [
      name,
      {
        ...commonFields,
        type: functionSignature?.output ?? { type: "json" },
        function: rawDerived.function,
      },
    ];
  });
  return new Map(entries);
}

/** Resolves the Function `name`, which must be pure and have one input, a ref to `kind`. */
function resolveObjectFunction(
  kind: string,
  name: string,
  functions: FunctionSignatures,
  path: YamlPath,
  collector: ProblemCollector,
): ReturnType<FunctionSignatures["get"]> {
  const functionSignature = resolvePureFunction(name, functions, path, collector);
  const [input] = functionSignature?.input.values() ?? [];
  if (
    functionSignature &&
    (functionSignature.input.size !== 1 || input?.type !== "ref" || input.kind !== kind)
  ) {
    const message = `${name} must have one input, a ref to ${kind}.`;
    const fix = `Declare it with input: { id: { ref: ${kind} } }.`;
    collector.add({ code: "bad-signature", message, fix }, path);
  }
  return functionSignature;
}

function getKeyProps(
  { key, props }: RawKind,
  basePath: YamlPath,
  collector: ProblemCollector,
): string[] {
  const names = key.flatMap((column) => findPropForColumn(props, column) ?? []);
  if (names.length < key.length) return [];
  for (const name of names) {
    if (canBeKey(props.get(name))) continue;
    const message = `${name} is part of the id, so it cannot be optional, a list or an object.`;
    collector.add({ code: "bad-key", message, fix: "Change its type, or the key." }, [
      ...basePath,
      "key",
    ]);
  }
  return names;
}

function canBeKey(type: Type | undefined): boolean {
  return type !== undefined && !type.optional && !["list", "props", "json"].includes(type.type);
}

/** Each name in `was` must be unique, so that an applied edit maps to exactly one declaration. */
function checkPreviousNames(
  declarations: ReadonlyMap<string, { readonly was?: readonly string[] }>,
  basePath: YamlPath,
  collector: ProblemCollector,
): void {
  const usedNames = new Set(declarations.keys());
  for (const [name, { was: previousNames = [] }] of declarations) {
    for (const previousName of previousNames) {
      if (usedNames.has(previousName)) {
        const message = `${name} lists ${previousName} in was, but that name is also in use.`;
        const fix = `Applied Acts that refer to ${previousName} would be ambiguous. Choose another name.`;
        collector.add({ code: "duplicate-name", message, fix }, [...basePath, name, "was"]);
      }
      usedNames.add(previousName);
    }
  }
}
