import { X } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import {
  ACT_NAMES,
  compileExpression,
  type Kind,
  type ExpressionScope,
  type Type,
  type ValueType,
} from "../../../kernel-sim";
import { ExpressionInput } from "../../canvas/fields";
import { IconButton, Select, ValueInput } from "../../components";
import { useRingside } from "../../store";
import { updateTableView, type TableView } from "../navigation";
import {
  buildFilterExpression,
  listFilterFields,
  type FilterCondition,
  type FilterField,
} from "./conditions";

const BOOLEAN_TYPE = { type: "boolean" } as const;

type FilterBarProps = Pick<TableView, "filter" | "conditions"> & { readonly kind: Kind };

/** The menus generate the filter expression. A typed expression is applied whenever it compiles. */
export function FilterBar({ kind, filter = "", conditions = [] }: FilterBarProps): ReactNode {
  const kinds = useRingside((state) => state.definitions.kinds);
  const fields = useMemo(() => listFilterFields(kind, kinds), [kind, kinds]);
  const scope = useMemo((): ExpressionScope => {
    const selfType: ValueType = { type: "object", kind: kind.name };
    return { kinds, names: new Map<string, ValueType>([["self", selfType], ...ACT_NAMES]) };
  }, [kinds, kind.name]);
  const [invalidDraft, setInvalidDraft] = useState<{ text: string; message: string }>();
  const handleExpressionChange = (text: string): void => {
    const [problem] = text.trim() ? compileExpression({ text }, scope, BOOLEAN_TYPE).problems : [];
    setInvalidDraft(problem && { text, message: [problem.message, problem.fix].join(" ") });
    updateTableView(kind.name, { filter: problem ? filter : text, conditions: undefined });
  };
  const setConditions = (newConditions: readonly FilterCondition[]): void =>
    updateTableView(kind.name, {
      filter: buildFilterExpression(newConditions, fields),
      conditions: newConditions,
    });
  const addCondition = (path: string): void => {
    const [operator = ""] = fields.get(path)?.operators.keys() ?? [];
    setConditions([...conditions, { path, operator }]);
  };
  const isManualExpression =
    invalidDraft !== undefined || (filter !== "" && conditions.length === 0);
  return (
    <div className="table-filter">
      {conditions.map((condition, index) => (
        <ConditionRow
          key={`${index} ${condition.path}`}
          condition={condition}
          field={fields.get(condition.path)}
          onChange={(newCondition) =>
            setConditions(conditions.toSpliced(index, 1, ...(newCondition ? [newCondition] : [])))
          }
        />
      ))}
      <div className="filter-expression">
        <Select
          aria-label="Add a condition"
          placeholder={conditions.length > 0 ? "And…" : "Choose a column…"}
          disabled={isManualExpression}
          options={[...fields.keys()]}
          value=""
          onChange={addCondition}
        />
        <ExpressionInput
          label="Filter expression"
          placeholder="or write an expression over self"
          scope={scope}
          expected={BOOLEAN_TYPE}
          value={invalidDraft?.text ?? filter}
          onChange={handleExpressionChange}
        />
      </div>
      {invalidDraft && <p className="muted small">{invalidDraft.message}</p>}
    </div>
  );
}

interface ConditionRowProps {
  readonly condition: FilterCondition;
  readonly field: FilterField | undefined;
  /** `undefined` removes it. */
  readonly onChange: (newCondition: FilterCondition | undefined) => void;
}

function ConditionRow({ condition, field, onChange }: ConditionRowProps): ReactNode {
  const { path, operator, value } = condition;
  // Without `optional` and `default`, an empty control yields `undefined`, not null or the default.
  const type: Type | undefined = field && {
    ...field.type,
    optional: false,
    default: undefined,
  };
  return (
    <div className="filter-condition" role="group" aria-label={`Condition on ${path}`}>
      <span className="truncate" title={path}>
        {path}
      </span>
      <Select
        aria-label="Operator"
        options={[...(field?.operators.keys() ?? [])]}
        value={operator}
        onChange={(newOperator) => onChange({ ...condition, operator: newOperator })}
      />
      <div>
        {type && !field?.operators.get(operator)?.isUnary && (
          <ValueInput
            label="Value"
            type={type}
            value={value}
            onChange={(newValue) => onChange({ ...condition, value: newValue })}
          />
        )}
      </div>
      <IconButton
        size="small"
        icon={X}
        label="Remove this condition"
        onClick={() => onChange(undefined)}
      />
    </div>
  );
}
