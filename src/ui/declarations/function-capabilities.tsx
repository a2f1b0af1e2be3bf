import { Plus, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import {
  listCapabilities,
  expandPatterns,
  isList,
  matchesCapabilityPattern,
  type FunctionDefinition,
} from "../../kernel-sim";
import { Button, filterSuggestions, Picker, Popover, type Tone } from "../components";
import { addCapability, runWithErrorToast, editManifest, getState, useRingside } from "../store";

export function FunctionCapabilities({ fn }: { fn: FunctionDefinition }): ReactNode {
  const typeCheckResult = useRingside((state) => state.typeCheckResults.get(fn.name));
  // Report unused capabilities only if the code compiles: the line that uses one may be incomplete.
  const unusedCapabilities =
    typeCheckResult?.problems.length === 0 ? typeCheckResult.unusedCaps : [];
  return (
    <ul className="capabilities" aria-label="Capabilities">
      {fn.caps.map((capability) => (
        <li
          key={capability}
          className="capability"
          data-tone={getCapabilityTone(capability)}
          data-unused={unusedCapabilities.includes(capability)}
        >
          <span className="mono">{capability}</span>
          {unusedCapabilities.includes(capability) && <em>unused</em>}
          <button
            type="button"
            aria-label={`Remove ${capability}`}
            onClick={() => void runWithErrorToast(() => removeCapability(fn.name, capability))}
          >
            <X />
          </button>
        </li>
      ))}
      {fn.caps.length === 0 && <li className="muted small">none</li>}
      <li>
        <AddCapabilityButton fn={fn} />
      </li>
    </ul>
  );
}

export function getCapabilityTone(capability: string): Tone {
  if (getState().definitions.ops.has(capability)) return "call";
  return capability.endsWith(".read") ? "info" : "warning";
}

function AddCapabilityButton({ fn }: { fn: FunctionDefinition }): ReactNode {
  const [query, setQuery] = useState<string>();
  const allCapabilities = query === undefined ? [] : listCapabilities(getState().definitions);
  const addableCapabilities = expandPatterns([fn.pure ? "*.read" : "*"], allCapabilities).filter(
    (capabilityName) => !fn.caps.includes(capabilityName),
  );
  const handlePick = (capability: string): void => {
    setQuery(undefined);
    void runWithErrorToast(() => addCapability(fn.name, capability));
  };
  return (
    <Popover
      label="Add a capability"
      open={query !== undefined}
      onOpenChange={(isOpen) => setQuery(isOpen ? "" : undefined)}
      trigger={
        <Button
          variant="ghost"
          icon={Plus}
          className="capability-add"
          aria-label="Add a capability"
          data-square
        />
      }
    >
      <div className="capability-search">
        <Picker
          eager
          label="Capability"
          placeholder="Search"
          value={query ?? ""}
          suggestions={filterSuggestions(
            addableCapabilities.map((value) => ({ value })),
            query ?? "",
          )}
          onChange={setQuery}
          onPick={handlePick}
        />
      </div>
    </Popover>
  );
}

/** A pattern that matches `capability` is expanded to the other capabilities that it matches. */
async function removeCapability(functionName: string, capability: string): Promise<void> {
  const { setYamlValue, getYamlValue } = await import("../../recipes/edits");
  const otherCapabilities = listCapabilities(getState().definitions).filter(
    (declaredCapability) => declaredCapability !== capability,
  );
  const path = ["functions", functionName, "caps"];
  editManifest((manifest) => {
    const rawCapabilities = getYamlValue(manifest, path);
    const patterns = isList(rawCapabilities)
      ? rawCapabilities.filter((rawCapability) => typeof rawCapability === "string")
      : [];
    const remainingPatterns = patterns.flatMap((pattern) =>
      matchesCapabilityPattern(pattern, capability)
        ? expandPatterns([pattern], otherCapabilities)
        : pattern,
    );
    return setYamlValue(manifest, path, [...new Set(remainingPatterns)]);
  });
}
