import { useMemo } from "react";
import type { Definitions, ExpressionScope, ValueType } from "../../../kernel-sim";
import { useRingside } from "../../store";

/** Returns the expression scope for the derived props and validations of `kind`. */
export function useKindScope(kind: string): ExpressionScope {
  const kinds = useRingside((state) => state.definitions.kinds);
  return useMemo(
    () => ({
      kinds,
      names: new Map<string, ValueType>([
        ["today", { type: "date" }],
        ["self", { type: "object", kind }],
      ]),
    }),
    [kinds, kind],
  );
}

/** Returns the names of the pure Functions whose only input is a ref to `kind`. */
export function findPureFunctionsForKind(kind: string, { functions }: Definitions): string[] {
  return [...functions.values()]
    .filter(
      ({ pure, input }) =>
        pure &&
        input.size === 1 &&
        [...input.values()].every((type) => type.type === "ref" && type.kind === kind),
    )
    .map(({ name }) => name);
}
