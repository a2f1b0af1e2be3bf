import {
  listCapabilities,
  checkCapabilityPattern,
  expandPatterns,
  getOrInsertComputed,
  type Definitions,
  type FunctionDefinition,
  type Problem,
} from "../../kernel-sim";
import type { SourceLocator } from "../../kernel-sim/grammar";
import { getFunctionPath } from "../files";
import { ProblemCollector } from "../problem-collector";
import type { RawManifest } from "./grammar";

/** A declaration and its own problems. */
export interface CheckedDeclaration<T> {
  readonly value: T;
  readonly problems: readonly Problem[];
}

export function toFunctions(
  manifest: RawManifest,
  definitions: Pick<Definitions, "kinds" | "ops">,
  locate: SourceLocator,
): CheckedDeclaration<FunctionDefinition>[] {
  const capabilities = listCapabilities(definitions);
  const expansionCache = new Map(capabilities.map((name) => [name, [name]]));
  const readCapabilities = new Set([...definitions.kinds.keys()].map((kind) => `${kind}.read`));

  return [...manifest.functions].map(([name, rawFunction]) => {
    const functionPath = ["functions", name];
    const collector = new ProblemCollector(locate);
    collector.checkSignature(rawFunction, definitions.kinds, functionPath);
    const caps = rawFunction.caps.flatMap((pattern, index) => {
      const path = [...functionPath, "caps", index];
      const matchingCapabilities = getOrInsertComputed(expansionCache, pattern, () =>
        expandPatterns([pattern], capabilities),
      );
      if (matchingCapabilities.length === 0)
        collector.problems.push(...checkCapabilityPattern(pattern, capabilities, locate(path)));
      const impureCapability = rawFunction.pure
        ? matchingCapabilities.find((capability) => !readCapabilities.has(capability))
        : undefined;
      if (impureCapability !== undefined) {
        const message = `${name} is pure, so it can only read and cannot have the capability ${impureCapability}.`;
        collector.add(
          { code: "not-pure", message, fix: `Remove ${pattern} from caps, or remove pure: true.` },
          path,
        );
      }
      return matchingCapabilities;
    });
    const location = locate(functionPath, "key");
    const value: FunctionDefinition = {
      ...rawFunction,
      name,
      location,
      file: getFunctionPath(name),
      caps: [...new Set(caps)],
    };
    return { value, problems: collector.problems };
  });
}
