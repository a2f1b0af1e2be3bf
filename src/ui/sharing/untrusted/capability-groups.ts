import type { Definitions } from "../../../kernel-sim";

/** The capabilities that share one verb, each with a display name. */
export interface CapabilityGroup {
  readonly verb: string;
  readonly subjects: readonly { readonly name: string; readonly capability: string }[];
}

const VERB_LABELS = new Map([
  ["read", "Read"],
  ["update", "Change"],
  ["create", "Create"],
  ["delete", "Delete"],
]);
const CALL_LABEL = "Call";

/** Groups the capabilities that the workspace's Actions declare, least privileged first. */
export function groupCapabilities({ actions, kinds }: Definitions): CapabilityGroup[] {
  const declaredCapabilities = new Set([...actions.values()].flatMap(({ caps }) => caps));
  const labeledCapabilities = [...declaredCapabilities].sort().map((capability) => {
    const [name = "", verb = ""] = capability.split(".");
    return kinds.has(name)
      ? { verb: VERB_LABELS.get(verb), name, capability }
      : { verb: CALL_LABEL, name: capability, capability };
  });
  return [...VERB_LABELS.values(), CALL_LABEL]
    .map((verbLabel) => ({
      verb: verbLabel,
      subjects: labeledCapabilities.filter(
        (labeledCapability) => labeledCapability.verb === verbLabel,
      ),
    }))
    .filter((group) => group.subjects.length > 0);
}
