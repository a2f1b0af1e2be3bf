import type { Definitions, Problem } from "../../kernel-sim";
import { editManifest } from "./files";

export interface QuickFix {
  readonly title: string;
  readonly run: () => Promise<void>;
}

/**
 * Returns a one-click fix for the problem, if there is one: declaring the capability that a
 * Function lacks.
 */
export function findQuickFix(
  { capability, file }: Problem,
  definitions: Definitions,
): QuickFix | undefined {
  if (capability === undefined) return undefined;
  const functionDefinition = [...definitions.functions.values()].find(
    (candidateFunction) => candidateFunction.file === file,
  );
  if (functionDefinition === undefined || functionDefinition.caps.includes(capability))
    return undefined;
  if (functionDefinition.pure && !capability.endsWith(".read")) return undefined;
  return {
    title: `Add ${capability}`,
    run: () => addCapability(functionDefinition.name, capability),
  };
}

export async function addCapability(functionName: string, capability: string): Promise<void> {
  const { insertYamlItem } = await import("../../recipes/edits");
  editManifest((text) =>
    insertYamlItem(text, ["functions", functionName, "caps"], Infinity, capability),
  );
}
