import { ShieldQuestion, ShieldX } from "lucide-react";
import type { ReactNode } from "react";
import { isUnconditional, matchesCapabilityPattern } from "../../kernel-sim";
import { getCapabilityTone } from "../declarations/function-capabilities";
import { Badge } from "../components";
import { useRingside } from "../store";
import { describeConditions, useGrants } from "./grants";
import { useCanvas } from "./state/store";

/**
 * Lists the recipe's capabilities, starting with those denied by the selected principal's grants or
 * by the ceiling.
 */
export function RecipeCapabilities(): ReactNode {
  const capabilities = useCanvas((state) => state.checkedRecipe.caps);
  const principal = useRingside((state) => state.principal);
  const capabilityCeiling = useRingside((state) => state.settings.caps);
  const grants = useGrants();
  const getDenialLabel = (capability: string): string | undefined => {
    if (!grants.has(capability)) return `${principal} lacks`;
    return capabilityCeiling?.some((pattern) => matchesCapabilityPattern(pattern, capability)) ===
      false
      ? "Your settings forbid"
      : undefined;
  };
  const sortedCapabilities = capabilities.toSorted(
    (a, b) => Number(!getDenialLabel(a)) - Number(!getDenialLabel(b)),
  );
  return (
    <div className="canvas-caps" role="group" aria-label="Capabilities">
      <span className="caption">Capabilities</span>
      {capabilities.length === 0 && (
        <span className="muted small">None yet. They are inferred from the steps.</span>
      )}
      {sortedCapabilities.map((capability) => {
        const denialLabel = getDenialLabel(capability);
        if (denialLabel)
          return (
            <Badge key={capability} tone="danger" icon={ShieldX}>
              {denialLabel} {capability}
            </Badge>
          );
        const conditionalGrants =
          grants.get(capability)?.filter((grant) => !isUnconditional(grant)) ?? [];
        if (conditionalGrants.length === 0)
          return (
            <Badge key={capability} tone={getCapabilityTone(capability)}>
              {capability}
            </Badge>
          );
        return (
          <Badge
            key={capability}
            tone={getCapabilityTone(capability)}
            icon={ShieldQuestion}
            title={`Granted to ${principal} only ${describeConditions(conditionalGrants)}`}
          >
            {capability}, conditional
          </Badge>
        );
      })}
    </div>
  );
}
