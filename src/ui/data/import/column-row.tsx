import type { ReactNode } from "react";
import { describeType, getOwnProperty, type Row, type Type } from "../../../kernel-sim";
import { PLAIN_TYPES } from "../../../kernel-sim/grammar";
import type { ColumnProposal } from "../../../workspace/import";
import { CommitInput, formatValue, Select } from "../../components";

interface ColumnRowProps {
  readonly kinds: readonly string[];
  readonly rows: readonly Row[];
  readonly column: ColumnProposal;
  readonly isKey: boolean;
  readonly onKeyChange: (isKey: boolean) => void;
  readonly onChange: (column: ColumnProposal) => void;
}

export function ColumnRow({
  column,
  kinds,
  rows,
  isKey,
  onKeyChange,
  onChange,
}: ColumnRowProps): ReactNode {
  const { header, prop, type, included, samples, choices } = column;
  const { optional = false, ...requiredType } = type;
  const typesByName = new Map(
    [
      ...PLAIN_TYPES.map((name): Type =>
        name === "decimal" ? { type: name, scale: 2 } : { type: name },
      ),
      ...(choices ? [{ type: "enum", values: choices } as const] : []),
      ...kinds.map((kind): Type => ({ type: "ref", kind })),
      requiredType,
    ].map((columnType) => [
      columnType.type === "enum" ? "enum" : describeType(columnType),
      columnType,
    ]),
  );
  const selectedTypeName =
    [...typesByName].find(([, columnType]) => columnType === requiredType)?.[0] ?? "";
  const sampleTexts =
    included && rows.length > 0
      ? rows.map((row) => formatValue(getOwnProperty(row, prop), type))
      : samples;
  const selectType = (name: string): void => {
    const nextType = typesByName.get(name);
    onChange(
      nextType
        ? { ...column, included: true, type: { ...nextType, optional }, warning: undefined }
        : { ...column, included: false },
    );
  };
  return (
    <tr>
      <th scope="row" className="truncate" title={header}>
        {header}
      </th>
      <td>
        <input
          type="checkbox"
          aria-label={`${header} is in the key`}
          checked={isKey}
          onChange={() => onKeyChange(!isKey)}
        />
      </td>
      <td>
        {included && (
          <CommitInput
            aria-label={`Prop for ${header}`}
            value={prop}
            onCommit={(name) => onChange({ ...column, prop: name })}
          />
        )}
      </td>
      <td>
        <Select
          aria-label={`Type of ${header}`}
          options={[...typesByName.keys(), { value: "none", label: isKey ? "id only" : "exclude" }]}
          value={included ? selectedTypeName : "none"}
          onChange={selectType}
        />
      </td>
      <td>
        {included && (
          <input
            type="checkbox"
            aria-label={`${header} is optional`}
            checked={optional}
            onChange={() => onChange({ ...column, type: { ...type, optional: !optional } })}
          />
        )}
      </td>
      <td className="truncate muted" title={`In the file: ${samples.join(" · ")}`}>
        {sampleTexts.map((text) => text.slice(0, 60)).join(" · ")}
      </td>
    </tr>
  );
}
