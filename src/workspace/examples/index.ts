import { Halt, suggestName, type JsonObject } from "../../kernel-sim";

/** A built-in workspace. Its files are in `examples/NAME`, and the build bundles them. */
export interface ExampleWorkspace {
  readonly name: string;
  readonly title: string;
  /** One sentence on the concept that the example demonstrates. */
  readonly summary: string;
  /** The initial view. */
  readonly opening: {
    readonly file?: string;
    readonly action?: string;
    readonly input?: JsonObject;
    readonly principal?: string;
  };
  readonly load: () => Promise<typeof import("example:*")>;
}

export const FIRST_EXAMPLE: ExampleWorkspace = {
  name: "shop",
  title: "Shop",
  summary: "See what an Action would change before it changes anything.",
  opening: { file: "functions/ship-order.ts", action: "ship-order", input: { orderId: "1042" } },
  load: () => import("example:shop"),
};

export const EXAMPLES: readonly ExampleWorkspace[] = [
  FIRST_EXAMPLE,
  {
    name: "network",
    title: "Network",
    summary:
      "Step forward and back through a graph search that finds the root cause of many alarms.",
    opening: {
      file: "functions/confirm-root-cause.ts",
      action: "confirm-root-cause",
      input: { suspect: "harbour", monitor: "core" },
    },
    load: () => import("example:network"),
  },
  {
    name: "payables",
    title: "Payables",
    summary:
      "Money, per-prop grants, and a bank that sometimes fails: pay each invoice exactly once.",
    opening: {
      file: "recipes/payment-run.yaml",
      action: "payment-run",
      input: { dueBy: "2026-07-05" },
      principal: "treasurer",
    },
    load: () => import("example:payables"),
  },
  {
    name: "spellbook",
    title: "Spellbook",
    summary: "One script, three principals: each role has its own mock for the same Call.",
    opening: {
      file: "ringside.yaml",
      action: "cast",
      input: { spellId: "storm" },
      principal: "wizard",
    },
    load: () => import("example:spellbook"),
  },
  {
    name: "package-set",
    title: "Package set",
    summary: "The same configuration as a recipe and as a Function, rendered as Nix.",
    opening: {
      file: "recipes/choose-packages.yaml",
      action: "by-recipe",
      input: { profile: "desktop" },
    },
    load: () => import("example:package-set"),
  },
  {
    name: "empty",
    title: "Empty",
    summary: "Start with an empty workspace, or import your own spreadsheet.",
    opening: {},
    load: () => import("example:empty"),
  },
];

export function findExample(name: string): ExampleWorkspace {
  const example = EXAMPLES.find((candidateExample) => candidateExample.name === name);
  if (example) return example;
  const names = EXAMPLES.map((example) => example.name);
  throw new Halt("invalid", {
    code: "unknown-example",
    message: `There is no example named ${name}.`,
    fix: suggestName(name, names),
  });
}
