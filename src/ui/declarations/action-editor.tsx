import { ArrowUpRight } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { ACT_NAMES, type ExpressionScope } from "../../kernel-sim";
import { Button, Checkbox, Field, Select } from "../components";
import { openTab, useRingside } from "../store";
import { listActionBodies, parseActionBody } from "./action-bodies";
import { DescriptionField } from "./description-field";
import { MissingDeclaration } from "./missing-declaration";
import { toDisplayText, useDeclaration } from "./use-declaration";
import { Validations } from "./validations";

export default function ActionEditor({ name }: { name: string }): ReactNode {
  const { rawDeclaration, setValue } = useDeclaration("actions", name);
  const definitions = useRingside((state) => state.definitions);
  const recipes = useRingside((state) => state.recipes);
  const scope = useMemo((): ExpressionScope => {
    const props = definitions.actions.get(name)?.input ?? new Map();
    return {
      kinds: definitions.kinds,
      names: new Map([...ACT_NAMES, ["input", { type: "props", props }]]),
    };
  }, [definitions, name]);
  if (rawDeclaration === undefined) return <MissingDeclaration name={name} />;

  const type = "recipe" in rawDeclaration ? "recipe" : "function";
  const bodyName = toDisplayText(rawDeclaration[type]);
  const bodyOptions = listActionBodies({ definitions, recipes });
  const setBody = (bodyOption: string): void => {
    const { function: _function, recipe: _recipe, ...rest } = rawDeclaration;
    setValue([], { ...parseActionBody(bodyOption), ...rest });
  };
  const pureFunctionNames = [...definitions.functions.values()]
    .filter((functionDefinition) => functionDefinition.pure)
    .map((functionDefinition) => functionDefinition.name);

  return (
    <div className="pane">
      <div className="scroll">
        <div className="action-form stack padded">
          <h2>{name}</h2>
          <div className="action-body">
            <Field label="Runs">
              <Select value={`${type} ${bodyName}`} options={bodyOptions} onChange={setBody} />
            </Field>
            <Button icon={ArrowUpRight} onClick={() => openTab({ type, name: bodyName })}>
              Open
            </Button>
          </div>
          <DescriptionField
            rawDeclaration={rawDeclaration}
            setValue={setValue}
            inheritedDescription={definitions.actions.get(name)?.description}
          />
          <Checkbox
            label="Take a snapshot before each Act, which History can restore"
            checked={rawDeclaration.versioned === true}
            onChange={(isChecked) => setValue(["versioned"], isChecked || undefined)}
          />

          <div className="action-heading">
            <h3>Validations</h3>
            <p className="muted">
              All validations run first, and each failure is reported with its own message.
            </p>
          </div>
          <Validations
            value={rawDeclaration.validate}
            scope={scope}
            functions={pureFunctionNames}
            onChange={(validations) => setValue(["validate"], validations)}
          />
        </div>
      </div>
    </div>
  );
}
