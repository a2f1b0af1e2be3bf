import { buildDataSchema, type DataSchema } from "../../dataset";
import {
  Halt,
  type Definitions,
  type HashText,
  type Problem,
  type Program,
} from "../../kernel-sim";
import { runRecipe } from "../../recipes";
import { addDataFileLocations, type Files, type LoadedWorkspace } from "../../workspace";
import type { Guest } from "../guest";
import type { EvaluationTarget } from "./evaluation-target";

/** One workspace version, parsed and ready to run. */
export class LoadedVersion {
  readonly definitions: Definitions;
  readonly dataSchema: DataSchema;
  readonly #blocked: Map<string, readonly Problem[]>;
  #program: Program | undefined;
  #inertProgram: Program | undefined;

  constructor(
    readonly version: string,
    readonly files: Files,
    readonly workspace: LoadedWorkspace,
    /** Each file's SHA-256, by path. */
    readonly hashes: ReadonlyMap<string, string>,
    hashText: HashText,
  ) {
    this.definitions = this.workspace.definitions;
    this.dataSchema = buildDataSchema(this.definitions, hashes, hashText);
    this.#blocked = new Map(this.workspace.blocked);
  }

  /** Points each problem about an object at its row in the data file, if it has one. */
  locateRows(problems: readonly Problem[]): Problem[] {
    return addDataFileLocations(problems, this.definitions, this.files);
  }

  getProgram(
    guest: Guest,
    { blocked = new Map(), inert }: Pick<EvaluationTarget, "blocked" | "inert">,
  ): Program {
    for (const [name, problems] of blocked) {
      if (!this.#blocked.has(`function ${name}`)) this.#blocked.set(`function ${name}`, problems);
    }
    if (inert)
      return (this.#inertProgram ??= this.#createProgram({
        run: denyUntrustedFunction,
        runPure: denyUntrustedFunction,
      }));
    return (this.#program ??= this.#createProgram(guest.createEngine(this)));
  }

  #createProgram(engine: Program["engine"]): Program {
    return {
      definitions: this.definitions,
      engine,
      blocked: this.#blocked,
      runRecipe: (name, input, access) => {
        const recipe = this.workspace.recipes.get(name);
        if (recipe === undefined) throw new Error(`The Action of recipe ${name} was not blocked.`);
        return runRecipe(recipe, input, access);
      },
    };
  }
}

function denyUntrustedFunction({ name }: { name: string }): never {
  throw new Halt("denied", {
    code: "functions-not-allowed",
    message: `Function ${name} was not run, because this workspace is untrusted.`,
    fix: "Review the workspace's code, then trust it to allow its Functions.",
  });
}
