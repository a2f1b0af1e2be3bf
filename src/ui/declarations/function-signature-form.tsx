import type { ReactNode } from "react";
import { renameFunctionInput } from "../../workspace/renames";
import { FieldsEditor, TypeField } from "../canvas/fields";
import { renameInCode } from "../checker";
import { Checkbox } from "../components";
import { runWithErrorToast, changeFiles, getState } from "../store";
import { DescriptionField } from "./description-field";
import { MissingDeclaration } from "./missing-declaration";
import { useDeclaration } from "./use-declaration";

export default function FunctionSignatureForm({ name }: { name: string }): ReactNode {
  const { rawDeclaration, setValue } = useDeclaration("functions", name);
  if (rawDeclaration === undefined) return <MissingDeclaration name={name} />;
  const { input, output, pure } = rawDeclaration;
  return (
    <div className="signature-form">
      <section className="stack" aria-label="Input">
        <h2 className="caption">Input</h2>
        <FieldsEditor
          noun="input"
          value={input}
          onRename={(from, to) => renameInput(name, from, to)}
          onChange={(fields) =>
            setValue(["input"], Object.keys(fields).length > 0 ? fields : undefined)
          }
        />
      </section>
      <section className="stack" aria-label="Output">
        <h2 className="caption">Output</h2>
        <Checkbox
          label="Returns a value"
          checked={output !== undefined}
          onChange={(isChecked) => setValue(["output"], isChecked ? "string" : undefined)}
        />
        {output !== undefined && (
          <TypeField
            compact
            label="Output type"
            value={output}
            onChange={(type) => setValue(["output"], type)}
          />
        )}
        <Checkbox
          label="Pure: no write, Call, clock or randomness"
          checked={pure === true}
          onChange={(isChecked) => setValue(["pure"], isChecked || undefined)}
        />
        <DescriptionField rawDeclaration={rawDeclaration} setValue={setValue} />
      </section>
    </div>
  );
}

/** Renames the input in the declaration immediately, and in the code once the compiler responds. */
function renameInput(functionName: string, from: string, to: string): void {
  const previousState = getState();
  changeFiles(renameFunctionInput(previousState.files, functionName, from, to));
  void runWithErrorToast(async () => {
    const renamedModules = await renameInCode(previousState, { inputOf: functionName, from, to });
    // Skip files edited in the meantime; their type errors show what remains to be renamed.
    const { files } = getState();
    changeFiles(
      new Map(
        [...renamedModules].filter(([path]) => files.get(path) === previousState.files.get(path)),
      ),
    );
  });
}
