import { Halt, type Problem } from "../../kernel-sim";
import type {
  CheckedBlock,
  BlockModule,
  BlockBinding,
  BlockDeclaration,
} from "../../languages/typescript";

/** The checker infers a binding's type through every block that it depends on. */
const MAX_CHAIN_DEPTH = 200;

export interface ShellBinding extends BlockBinding {
  readonly declaration: BlockDeclaration;
  /** The length of the longest chain of blocks that the binding depends on. */
  readonly depth: number;
  /**
   * For code, the bindings that its names referred to at declaration. Rebinding a name does not
   * affect them.
   */
  readonly closureBindings: ShellBinding[];
  /** For a value, the source of an expression that recreates it. */
  capturedSource?: string;
}

/**
 * The bindings of a shell session. They are stored here because every block runs in a fresh guest.
 */
export class ShellBindings {
  #visibleBindings: ReadonlyMap<string, ShellBinding> = new Map();

  get visibleBindings(): ReadonlyMap<string, ShellBinding> {
    return this.#visibleBindings;
  }

  clear(): void {
    this.#visibleBindings = new Map();
  }

  /**
   * Returns the bindings that the checker needs: those that `source` names, or that start with
   * `prefix`.
   */
  getReferencedBindings(source: string, prefix?: string): Map<string, BlockBinding> {
    const identifiers = new Set(source.match(/[\p{ID_Continue}$]+/gu));
    return new Map(
      [...this.#visibleBindings]
        .filter(
          ([name]) => identifiers.has(name) || (prefix !== undefined && name.startsWith(prefix)),
        )
        .map(([name, { module, assignable }]) => [name, { module, assignable }]),
    );
  }

  /**
   * Returns the earlier bindings that a block can reach, oldest first, and those that it declares.
   */
  resolveBlockBindings({ number, text, declarations, identifiers }: CheckedBlock): {
    earlierBindings: ShellBinding[];
    ownBindings: ShellBinding[];
  } {
    const shadowedNames = new Set(declarations.map(({ name }) => name));
    const referencedBindings = identifiers.flatMap((name) =>
      shadowedNames.has(name) ? [] : (this.#visibleBindings.get(name) ?? []),
    );
    const depth = referencedBindings.reduce(
      (maxDepth, binding) => Math.max(maxDepth, binding.depth + 1),
      0,
    );
    if (depth > MAX_CHAIN_DEPTH && declarations.length > 0) throw createChainDepthError();
    const module: BlockModule = {
      number,
      text,
      imports: [...new Set(referencedBindings.map((binding) => binding.module))],
    };
    return {
      earlierBindings: [...collectReachableBindings(referencedBindings)].sort(
        (a, b) => a.module.number - b.module.number,
      ),
      ownBindings: declarations.map((declaration) => {
        const isAssignable = declaration.form === "value" && declaration.assignable;
        return { declaration, module, depth, assignable: isAssignable, closureBindings: [] };
      }),
    };
  }

  /**
   * Stores the bindings of a block that ended `ok`. `capturedSources` has the new source of each
   * value that the block reached or declared. Returns a warning for each binding that is discarded.
   */
  commitBindings(
    ownBindings: readonly ShellBinding[],
    capturedSources: ReadonlyMap<ShellBinding, string | null>,
    maxLength: number,
  ): Problem[] {
    const visibleBindings = new Map(this.#visibleBindings);
    for (const binding of ownBindings) visibleBindings.set(binding.declaration.name, binding);
    for (const { declaration, closureBindings } of ownBindings) {
      if (declaration.form !== "code") continue;
      closureBindings.push(
        ...declaration.identifiers.flatMap((name) => visibleBindings.get(name) ?? []),
      );
    }
    const warnings: Problem[] = [];
    for (const [name, binding] of visibleBindings) {
      const uncapturedBinding = [...collectReachableBindings([binding])].find(
        (dependency) => capturedSources.get(dependency) === null,
      );
      if (uncapturedBinding === undefined) continue;
      visibleBindings.delete(name);
      warnings.push(createUncapturedWarning(name, uncapturedBinding.declaration.name));
    }
    let totalLength = 0;
    const retainedBindings = collectReachableBindings(visibleBindings.values());
    for (const binding of retainedBindings)
      totalLength += (capturedSources.get(binding) ?? binding.capturedSource ?? "").length;
    for (const { text } of collectModules(retainedBindings)) totalLength += text.length;
    if (totalLength > maxLength) return [createSizeLimitWarning(maxLength)];

    for (const [binding, source] of capturedSources) binding.capturedSource = source ?? undefined;
    this.#visibleBindings = visibleBindings;
    return warnings;
  }
}

function collectReachableBindings(rootBindings: Iterable<ShellBinding>): Set<ShellBinding> {
  const reachableBindings = new Set(rootBindings);
  for (const { closureBindings } of reachableBindings)
    for (const dependency of closureBindings) reachableBindings.add(dependency);
  return reachableBindings;
}

function collectModules(bindings: Iterable<ShellBinding>): Set<BlockModule> {
  const modules = new Set(Array.from(bindings, ({ module }) => module));
  for (const { imports } of modules)
    for (const importedModule of imports) modules.add(importedModule);
  return modules;
}

function createUncapturedWarning(name: string, uncapturedName: string): Problem {
  const reasonPrefix =
    name === uncapturedName ? "it contains" : `it uses \`${uncapturedName}\`, which contains`;
  return {
    code: "binding-not-kept",
    message: `Binding \`${name}\` was discarded: ${reasonPrefix} a promise, a computed function, a class instance or a cycle, or is too large.`,
    fix: `Await it, or bind a function that creates it: const ${uncapturedName} = () => …`,
  };
}

function createSizeLimitWarning(maxLength: number): Problem {
  return {
    code: "binding-not-kept",
    message: `This block's new and changed bindings were discarded: all bindings together are limited to ${maxLength} characters.`,
    fix: "Bind less data, or clear the other bindings with :reset",
  };
}

function createChainDepthError(): Halt {
  return new Halt("limit", {
    code: "too-deep",
    message: `This block depends on a chain of more than ${MAX_CHAIN_DEPTH} earlier blocks.`,
    fix: "Reassign one `let` variable instead of binding a new name each time, or enter :reset",
  });
}
