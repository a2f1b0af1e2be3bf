import { buildDataSchema, listLaterNames } from "../../dataset";
import { Halt, computeSha256, getAuthority, type Definitions } from "../../kernel-sim";
import type { ObjectSelector } from "../../worker-sandbox";
import type { SessionContext } from "./context";

/**
 * RULE-3: a grant's `where` decides nothing on objects that lack the props that it tests. Their
 * defaults could expose objects that it hides today.
 *
 * @throws {Halt} `denied` if a condition of the principal may depend on a kind or a prop that did
 * not exist at `selector`.
 */
export async function assertConditionsApply(
  { host, head, loadedVersion, principal }: SessionContext,
  { epoch, position }: ObjectSelector,
): Promise<void> {
  const { definitions, version, fatal } = loadedVersion;
  if (epoch === 0 || fatal.length > 0) return;
  const conditions = [...getAuthority(definitions, principal).grants]
    .filter(([capability]) => capability.endsWith(".read"))
    .flatMap(([, grants]) => grants.flatMap(({ where }) => where?.text ?? []));
  if (conditions.length === 0) return;
  const laterNames = listLaterNames(
    await host.journal.checkpoints.read(epoch, position),
    await host.journal.checkpoints.read(head.epoch, head.position),
    buildDataSchema(definitions, version.hashes, computeSha256),
  );
  const identifiers = new Set(conditions.flatMap((text) => text.match(/\w+/g) ?? []));
  const name = addIndirectNames(laterNames, definitions).find((name) => identifiers.has(name));
  if (name === undefined) return;
  throw new Halt("denied", {
    code: "depends-on-hidden-data",
    message: `Principal \`${principal}\` cannot read position ${position}: a condition of its grants uses \`${name}\`, which depends on a later version.`,
    fix: "Read a later position, or read as `owner`.",
  });
}

/** Adds the links that use one of `names` and, since any of them might, all the derived props. */
function addIndirectNames(names: readonly string[], { kinds }: Definitions): readonly string[] {
  if (names.length === 0) return names;
  const indirectNames = [...kinds.values()].flatMap(({ derived, links }) => [
    ...derived.keys(),
    ...[...links.values()]
      .filter(({ kind, prop }) => names.includes(kind) || names.includes(prop))
      .map(({ name }) => name),
  ]);
  return [...names, ...indirectNames];
}
