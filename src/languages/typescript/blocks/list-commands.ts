import type { Kind } from "../../../kernel-sim";
import { buildKindTypeMembers } from "../sdk/kind-types";
import type { SdkMethod, MethodOwner } from "../sdk/methods";

const HELPER_SIGNATURES = [
  "refuse(message: string, options?: { field?: string }): never",
  "round(x: number, digits?: number): number",
  "fixed(x: number, digits: number): string",
  "daysBetween(from: string, to: string): number",
  "addDays(date: string, days: number): string",
];

const LIST_HELP = [
  "// where: { a: 1, b: null, c: { gt, gte, lt, lte, ne, in }, or: [{ … }] }",
  '// orderBy: { a: "desc" }. Both take props and derived props.',
];

/**
 * Builds the text of `:commands`: each method signature, followed by the types that it references.
 */
export function listCommands(
  owners: readonly MethodOwner[],
  functions: readonly Omit<SdkMethod, "capability">[],
  kinds: readonly Kind[],
): string {
  const sections = owners.map((owner) => {
    const kind = kinds.find(({ name }) => name === owner.name);
    return [
      ...formatComment(owner.description),
      ...(kind ? formatKindLines(owner, kind) : formatCallLines(owner)),
    ];
  });
  const canList = owners.some(({ methods }) =>
    methods.some((method) => method.extraCapabilitiesType),
  );
  const commonLines = [
    ...functions.map(({ name, result }) => `${name}(): ${result}`),
    ...HELPER_SIGNATURES,
  ];
  return [...sections, ...(canList ? [LIST_HELP] : []), commonLines]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function formatCallLines({ name, methods }: MethodOwner): string[] {
  return methods.flatMap((method) => [
    ...formatComment(method.description),
    stripDocComments(`${name}.${method.name}(${method.parameters}): ${method.result}`),
  ]);
}

function formatKindLines({ name, methods }: MethodOwner, kind: Kind): string[] {
  const signatures = methods.map((method) =>
    `${name}.${method.name}(${method.parameters}): ${method.result}`
      .replace(/With<(\w+),.*?>>/, "$1")
      .replace(/ListOptions<.*?>/, "{ where, orderBy, limit, offset, include }")
      .replace(/\{ (include|where)\?.*?\}/, "{ $1 }"),
  );
  const text = signatures.join();
  const typeLines = [...buildKindTypeMembers(kind)]
    .filter(([suffix]) => text.includes(suffix === "Includes" ? "include" : name + suffix))
    .filter(([, members]) => members.length > 0)
    .map(
      ([suffix, members]) => `  ${name}${suffix} = ${stripDocComments(`{ ${members.join(" ")} }`)}`,
    );
  const descriptionLines = [...kind.props, ...kind.derived].flatMap(([prop, { description }]) =>
    formatComment(description && `${prop}: ${description}`).map((line) => `  ${line}`),
  );
  return [...signatures, ...typeLines, ...descriptionLines];
}

function formatComment(text: string | undefined): string[] {
  return text ? [`// ${text.replace(/\s+/g, " ").trim()}`] : [];
}

function stripDocComments(declaration: string): string {
  return declaration.replace(/\/\*\*.*?\*\/ /g, "").replaceAll("; }", " }");
}
