import { wrapModuleCode, type LinkedFunction } from "../../guest/code/link";
import { SCRIPT_POSITION_PATTERN, getScriptName } from "../../guest/code/stack-trace";
import { GUEST_GLOBALS } from "../../guest/globals";
import { WEB_GLOBALS } from "../../guest/runtime/platform";
import type { ModuleBody } from "../../guest/runtime/protocol";
import { RewrittenModule } from "./rewrite";
import type { ExecutionGuard } from "../execution-guard";

/** What each script evaluates to. */
export type ModuleFactory = (
  globalObject: object,
  guard: ExecutionGuard,
  exponentiate: (base: unknown, exponent: unknown) => unknown,
) => ModuleBody;

/**
 * Global lookups in a Compartment are slow, so each module binds the globals once, as parameters.
 */
const BOUND_GLOBALS = GUEST_GLOBALS.filter(
  (name) => !(WEB_GLOBALS as readonly string[]).includes(name),
);
const SCRIPT_HEADER = `(({ ${BOUND_GLOBALS.join(", ")} }, $watch, $pow) => `;

/** A Function's modules as scripts that a Compartment can evaluate. */
export class CompartmentScripts {
  readonly texts: readonly string[];
  readonly #modules: readonly RewrittenModule[];

  constructor({ modules }: LinkedFunction) {
    this.#modules = modules.map((module) => new RewrittenModule(module));
    this.texts = this.#modules.map(
      ({ code }, index) =>
        `${SCRIPT_HEADER}${wrapModuleCode(code)})\n//# sourceURL=${getScriptName(index)}`,
    );
  }

  /** Maps the columns in `stack` back to their values before the rewrite. */
  restoreStackColumns(stack: string): string {
    return stack.replace(
      SCRIPT_POSITION_PATTERN,
      (match, index: string, line: string, column: string) => {
        const module = this.#modules[Number(index)];
        if (!module || line === "1") return match;
        const originalColumn = module.getOriginalColumn(Number(line) - 1, Number(column));
        return `${getScriptName(Number(index))}:${line}:${originalColumn}`;
      },
    );
  }
}
