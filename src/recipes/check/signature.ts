import { type Definitions, type Fields, type Kind, type Type } from "../../kernel-sim";

const WRITE_OPERATIONS = ["create", "update", "delete"] as const;

/** The signature of the target of a `do` or `run` step. */
export type StepSignature = {
  readonly description?: string | undefined;
  readonly input: Fields;
  /** The type that `as` binds. Absent if the target has no output. */
  readonly output?: Type | undefined;
  readonly caps: readonly string[];
  /** The Functions that it can run. */
  readonly functions: readonly string[];
} &
  /** An update requires only `id`; an omitted prop keeps its value. */
  (
    | { readonly category: (typeof WRITE_OPERATIONS)[number]; readonly kind: string }
    | { readonly category: "call" | "action" | "function" }
  );

export function findSignature(
  type: "do" | "run",
  target: string,
  definitions: Definitions,
): StepSignature | undefined {
  if (type === "run") {
    const functionDefinition = definitions.functions.get(target);
    return (
      functionDefinition && {
        ...pickSignatureFields(functionDefinition),
        category: "function",
        caps: functionDefinition.caps,
        functions: [target],
      }
    );
  }
  const action = definitions.actions.get(target);
  if (action)
    return {
      ...pickSignatureFields(action),
      category: "action",
      caps: action.caps,
      functions: action.functions,
    };
  const op = definitions.ops.get(target);
  if (op) return { ...pickSignatureFields(op), category: "call", caps: [target], functions: [] };
  const kind = definitions.kinds.get(target.slice(0, target.indexOf(".")));
  const category = WRITE_OPERATIONS.find((operation) => target === `${kind?.name}.${operation}`);
  return (
    kind &&
    category && {
      ...buildWriteSignature(kind, category),
      category,
      kind: kind.name,
      caps: [target],
      functions: [],
    }
  );
}

/** The type of a step's `with`. */
export function getInputType({ category, input }: StepSignature): Type {
  if (category !== "update") return { type: "props", props: input };
  // A default lets a prop be omitted without making it nullable, as `optional` would.
  const patchFields = [...input].map(
    ([name, type]) => [name, name === "id" ? type : { ...type, default: null }] as const,
  );
  return { type: "props", props: new Map(patchFields) };
}

/** Returns every valid target of a `do` step. */
export function listDoTargets({ kinds, ops, actions }: Definitions): string[] {
  const writeTargets = [...kinds.keys()].flatMap((kind) =>
    WRITE_OPERATIONS.map((category) => `${kind}.${category}`),
  );
  return [...writeTargets, ...ops.keys(), ...actions.keys()];
}

type SignatureFields = Pick<StepSignature, "description" | "input" | "output">;

function pickSignatureFields({ description, input, output }: SignatureFields): SignatureFields {
  return { description, input, output };
}

function buildWriteSignature(
  kind: Kind,
  category: (typeof WRITE_OPERATIONS)[number],
): SignatureFields {
  const id: Type = { type: "ref", kind: kind.name };
  const props = [...kind.props];
  if (category === "delete") return { input: new Map([["id", id]]) };
  if (category === "update") {
    return {
      input: new Map([["id", id], ...props.filter(([name]) => !kind.keyProps.includes(name))]),
    };
  }
  const input = new Map(props);
  if (kind.keyProps.length === 0) {
    input.set("id", { type: "string", optional: true, description: "Default: a generated id." });
  }
  return { input, output: id };
}
