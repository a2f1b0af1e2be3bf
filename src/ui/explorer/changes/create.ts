import type { JsonObject } from "../../../kernel-sim";
import { toYaml } from "../../../recipes/edits";
import {
  getFunctionPath,
  loadWorkspace,
  MANIFEST_FILE,
  getRecipePath,
  getTestPath,
  type Files,
} from "../../../workspace";
import { assertNoNewProblems } from "../../../workspace/renames";
import type { ExplorerSection } from "../sections";
import { FileChangesDraft } from "./draft";

export interface NewExplorerEntry {
  readonly type: ExplorerSection["type"];
  readonly name: string;
  /** For a Function or recipe: also declare an Action with the same name. */
  readonly runnable?: boolean;
  readonly pure?: boolean;
  /** The body of an Action, or the `action` and `input` of a test. */
  readonly initialFields?: JsonObject;
}

/**
 * Returns the file changes that add a minimal, valid entry.
 * @throws {Halt} if the new declaration would cause a fatal problem.
 */
export function buildCreateChanges(
  files: Files,
  { type, name, runnable, pure, initialFields = {} }: NewExplorerEntry,
): FileChangesDraft["changes"] {
  const draft = new FileChangesDraft(files);
  const addFile = (path: string, text: string): unknown =>
    draft.changes.set(path, files.get(path) ?? text);
  switch (type) {
    case "function":
      draft.setDeclaration(["functions", name], { caps: [], ...(pure && { pure }) });
      addFile(getFunctionPath(name), generateFunctionSource(name, pure));
      break;
    case "recipe":
      addFile(getRecipePath(name), "steps: []\n");
      break;
    case "action":
      draft.setDeclaration(["actions", name], initialFields);
      break;
    case "kind":
      draft.setDeclaration(["kinds", name], { props: { name: "string" } });
      break;
    case "driver":
      draft.setDeclaration(["drivers", name], {
        ops: {
          send: {
            input: { text: "string" },
            output: { props: { ok: "boolean" } },
            mock: { ok: true },
          },
        },
      });
      break;
    case "role":
      draft.setDeclaration(["roles", name], { exports: [], grants: [] });
      break;
    case "test":
      addFile(getTestPath(name), toYaml({ ...initialFields, expect: { outcome: "ok" } }));
      break;
    case "file":
      addFile(name, "");
  }
  if (runnable) draft.setDeclaration(["actions", name], { [type]: name });
  // `name` may be built in, or a former name of a kind.
  const manifest = draft.changes.get(MANIFEST_FILE);
  if (manifest) {
    const updatedFiles = new Map(files).set(MANIFEST_FILE, manifest);
    assertNoNewProblems(loadWorkspace(files).fatal, loadWorkspace(updatedFiles).fatal);
  }
  return draft.changes;
}

/** The initial cursor location in a new Function. */
export const FIRST_STATEMENT_LOCATION = { line: 5, column: 3 };

function generateFunctionSource(name: string, isPure: boolean | undefined): string {
  return `import { refuse, sys, type Fn } from "ringside:sdk";

// Input, output and capabilities are declared above. Type sys. to list its members.
const run: Fn<"${name}"> = ${isPure ? "" : "async "}(input, caps) => {
  console.log("${name} ran with", input);
};

export default run;
`;
}
