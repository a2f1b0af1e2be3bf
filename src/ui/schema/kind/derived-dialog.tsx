import { useState, type ReactNode } from "react";
import {
  compileExpression,
  Halt,
  isList,
  isObject,
  type Json,
  type Kind,
  type Row,
  type Type,
} from "../../../kernel-sim";
import { NAME_PATTERNS, typeSchema, serializeType } from "../../../kernel-sim/grammar";
import { toOutputType } from "../../../recipes";
import { ExpressionField, toShortForm, TypeField } from "../../canvas/fields";
import { normalizeName } from "../../declarations/normalize-name";
import { toDisplayText } from "../../declarations/use-declaration";
import {
  Field,
  formatValue,
  SegmentedControl,
  Select,
  TextInput,
  getObjectTitle,
} from "../../components";
import { useRequest, useRingside } from "../../store";
import { EditDialog } from "../edit-dialog";
import { buildRawDerivedProp } from "./changes";
import type { MemberDialogProps } from "./prop-dialog";
import { deleteMember, saveMember } from "./save";
import { findPureFunctionsForKind, useKindScope } from "./scope";

const SAMPLE_SIZE = 5;

export function DerivedDialog({ kind, previous, onClose }: MemberDialogProps): ReactNode {
  const {
    expr: oldExpression,
    function: oldFunction,
    description: oldDescription,
    ...oldType
  } = isObject(previous?.raw) ? previous.raw : {};
  const definitions = useRingside((state) => state.definitions);
  const pureFunctions = findPureFunctionsForKind(kind.name, definitions).filter(
    (name) => definitions.functions.get(name)?.output,
  );
  const scope = useKindScope(kind.name);
  const [name, setName] = useState(previous?.name ?? "");
  const [source, setSource] = useState(oldFunction === undefined ? "Expression" : "Function");
  const [expression, setExpression] = useState(toDisplayText(oldExpression));
  const [functionName, setFunctionName] = useState(toDisplayText(oldFunction ?? pureFunctions[0]));
  const [description, setDescription] = useState(toDisplayText(oldDescription));
  const [selectedType, setSelectedType] = useState(
    oldExpression === undefined ? undefined : toShortForm(oldType),
  );

  const expectedType =
    selectedType === undefined ? undefined : typeSchema.safeParse(selectedType).data;
  const compileResult = compileExpression({ text: expression }, scope, expectedType);
  const isValid = compileResult.problems.length === 0;
  const type =
    selectedType ?? (isValid ? serializeType(toOutputType(compileResult.type)) : "number");
  const saveDerivedProp = (): Promise<void> => {
    if (source === "Expression" && !isValid) throw new Halt("invalid", compileResult.problems);
    const rawDeclaration =
      source === "Function"
        ? { function: functionName, ...(description && { description }) }
        : buildRawDerivedProp(type, expression, description);
    return saveMember(kind, {
      section: "derived",
      previous,
      name: normalizeName(name, NAME_PATTERNS.prop),
      raw: rawDeclaration,
    });
  };
  return (
    <EditDialog
      title={previous ? `${kind.name}.${previous.name}` : `New derived prop of ${kind.name}`}
      onSave={saveDerivedProp}
      onDelete={previous && (() => deleteMember(kind, previous.name))}
      onClose={onClose}
    >
      <Field label="Name">
        <TextInput mono placeholder="total" value={name} onChange={setName} />
      </Field>
      {(pureFunctions.length > 0 || source === "Function") && (
        <div>
          <SegmentedControl
            label="Computed by"
            options={["Expression", "Function"]}
            value={source}
            onChange={setSource}
          />
        </div>
      )}
      {source === "Function" ? (
        <Field
          label="Function"
          hint={`A pure Function of one ${kind.name}. Its output is the type.`}
        >
          <Select value={functionName} options={pureFunctions} onChange={setFunctionName} />
        </Field>
      ) : (
        <>
          <ExpressionField
            label="Expression"
            placeholder={`self is the ${kind.name}`}
            hint="Type it, or build it with the { } button."
            scope={scope}
            expected={expectedType}
            value={expression}
            onChange={setExpression}
          />
          {isValid && (
            <SampleTable
              kind={kind}
              expression={expression}
              type={typeSchema.safeParse(type).data}
            />
          )}
          <TypeField compact value={type} onChange={setSelectedType} />
        </>
      )}
      <Field label="Description">
        <TextInput value={description} onChange={setDescription} />
      </Field>
    </EditDialog>
  );
}

/**
 * Displays `expression` for the first `SAMPLE_SIZE` objects that the selected principal may read.
 */
function SampleTable({
  kind,
  expression,
  type,
}: {
  kind: Kind;
  expression: string;
  type: Type | undefined;
}): ReactNode {
  const query = `${kind.name}.take(${SAMPLE_SIZE}).map(self, {'object': self, 'value': (${expression}\n)})`;
  const { value: result, problems } = useRequest(query, (session, options) =>
    session.query(query, options),
  );
  const rows = (isList(result?.value) ? result.value : []) as readonly {
    object: Row;
    value: Json;
  }[];
  if (problems)
    return (
      <p className="field-note" data-error>
        {problems[0]?.message}
      </p>
    );
  if (result && rows.length === 0)
    return <p className="field-note">There is no {kind.name} to sample yet.</p>;
  return (
    <table className="schema-sample" aria-label="Sample">
      <tbody>
        {rows.map(({ object, value }) => (
          <tr key={object.id}>
            <th scope="row" className="truncate">
              <span className="mono">{object.id}</span> {getObjectTitle(object, kind)}
            </th>
            <td className="mono truncate">{formatValue(value, type)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
