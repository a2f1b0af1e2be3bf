import type { Fields, SourceLocation, Problem, ExpressionSource, Template } from "../kernel-sim";

/** A parsed recipe. It is plain data, so that it can be sent between threads. */
export interface Recipe {
  readonly name: string;
  readonly description?: string;
  readonly input: Fields;
  readonly steps: readonly RecipeStep[];
  readonly return?: Template;
  /** Parse problems. `checkRecipe` reports these along with its own. */
  readonly problems: readonly Problem[];
  /** The source location of each input's type. */
  readonly inputLocations: ReadonlyMap<string, SourceLocation>;
}

/**
 * A step. Once checked, it has the same shape with its expressions `E` and templates `T` compiled.
 */
export type RecipeStep<E = ExpressionSource, T = Template> = {
  /** Its path in the file: `steps.2.then.0`. */
  readonly path: string;
  readonly location: SourceLocation;
  readonly label?: string | undefined;
} & (
  | { readonly type: "let"; readonly name: NameSource; readonly be: E }
  | {
      readonly type: "require";
      readonly test: E;
      readonly else?: T | undefined;
      readonly field?: string | undefined;
    }
  | {
      readonly type: "if";
      readonly test: E;
      readonly thenSteps: readonly RecipeStep<E, T>[];
      readonly elseSteps: readonly RecipeStep<E, T>[];
    }
  | {
      readonly type: "for";
      readonly name: NameSource;
      readonly in: E;
      readonly steps: readonly RecipeStep<E, T>[];
    }
  | {
      /** `do` invokes a privileged Action or another Action; `run` invokes a Function. */
      readonly type: "do" | "run";
      readonly target: NameSource;
      readonly with: T;
      readonly as?: NameSource | undefined;
      /** Runs if the Call fails, with `error` in scope; the recipe then continues. */
      readonly onError?: readonly RecipeStep<E, T>[] | undefined;
    }
);

/** A name and its source location. */
export type NameSource = ExpressionSource;

export const STEP_TYPES = ["let", "require", "if", "for", "do", "run"] as const;
export type StepType = (typeof STEP_TYPES)[number];

/** Returns the first of `keys` that is a step type. */
export function findStepType(keys: readonly string[]): StepType | undefined {
  return keys.find((key): key is StepType => STEP_TYPES.some((type) => type === key));
}

/** Splits the id of a step or a block into the keys and indexes of its YAML path. */
export function parseStepPath(stepId: string): (string | number)[] {
  return stepId.split(".").map((segment) => (/^\d+$/.test(segment) ? Number(segment) : segment));
}

/** Yields `steps` and all their descendants, in file order. */
export function* walkSteps<E, T>(steps: readonly RecipeStep<E, T>[]): Generator<RecipeStep<E, T>> {
  for (const step of steps) {
    yield step;
    if (step.type === "if") yield* walkSteps([...step.thenSteps, ...step.elseSteps]);
    else if (step.type === "for") yield* walkSteps(step.steps);
    else if (step.type === "do") yield* walkSteps(step.onError ?? []);
  }
}

/** Returns a step's name on the timeline: its `label`, or else a summary of its source. */
export function describeStep(step: RecipeStep<{ readonly text: string }, unknown>): string {
  if (step.label) return step.label;
  switch (step.type) {
    case "let":
      return `let ${step.name.text}`;
    case "for":
      return `for ${step.name.text} in ${step.in.text}`;
    case "require":
    case "if":
      return `${step.type} ${step.test.text}`;
    default:
      return `${step.type} ${step.target.text}`;
  }
}
