import type { ReactNode } from "react";
import type { Problem, Row } from "../../../kernel-sim";
import { setProposalKey, type KindProposal } from "../../../workspace/import";
import { Banner, CommitInput, Field, Select } from "../../components";
import { ColumnRow } from "./column-row";

interface ProposalEditorProps {
  readonly proposal: KindProposal;
  /** The names of the kinds that a ref can target. */
  readonly kinds: readonly string[];
  /** The first few rows, as parsed. */
  readonly sampleRows: readonly Row[];
  readonly problems: readonly Problem[];
  readonly onChange: (proposal: KindProposal) => void;
  readonly onRename: (kind: string) => void;
}

const FORMAT_SETTINGS = [
  {
    setting: "dateOrder",
    code: "ambiguous-date",
    label: "Date order",
    options: [
      { value: "dmy", label: "Day first: 31/12/2026" },
      { value: "mdy", label: "Month first: 12/31/2026" },
    ],
  },
  {
    setting: "decimalMark",
    code: "ambiguous-number",
    label: "Decimal mark",
    options: [
      { value: ".", label: "Point: 1,234.50" },
      { value: ",", label: "Comma: 1.234,50" },
    ],
  },
] as const;

export function ProposalEditor(props: ProposalEditorProps): ReactNode {
  const { proposal, kinds, sampleRows, problems, onChange, onRename } = props;
  const { columns, key, upload } = proposal;
  const hasProblem = (code: string): boolean => problems.some((problem) => problem.code === code);
  const setKey = (header: string, isKey: boolean): void => {
    const nextKey = columns
      .map((column) => column.header)
      .filter((columnHeader) => (columnHeader === header ? isKey : key.includes(columnHeader)));
    onChange(setProposalKey(proposal, nextKey));
  };
  return (
    <div className="grow stack">
      <div className="import-settings">
        <Field label="Kind" aside={upload.name}>
          <CommitInput value={proposal.kind} onCommit={onRename} />
        </Field>
        {FORMAT_SETTINGS.filter(({ setting, code }) => proposal[setting] ?? hasProblem(code)).map(
          ({ setting, label, options }) => (
            <Field key={setting} label={label}>
              <Select<string>
                placeholder="Choose…"
                options={options}
                value={proposal[setting] ?? ""}
                onChange={(value) => onChange({ ...proposal, [setting]: value })}
              />
            </Field>
          ),
        )}
      </div>
      <ImportProblems problems={problems} />
      <table className="import-columns">
        <thead>
          <tr className="caption">
            <th>Column</th>
            <th>Key</th>
            <th>Prop</th>
            <th>Type</th>
            <th>Optional</th>
            <th>Parsed as</th>
          </tr>
        </thead>
        <tbody>
          {columns.map((column, index) => (
            <ColumnRow
              key={index}
              column={column}
              kinds={kinds}
              rows={sampleRows}
              isKey={key.includes(column.header)}
              onKeyChange={(isKey) => setKey(column.header, isKey)}
              onChange={(updatedColumn) =>
                onChange({ ...proposal, columns: columns.with(index, updatedColumn) })
              }
            />
          ))}
        </tbody>
      </table>
      {columns
        .filter(({ warning, included }) => warning && included)
        .map(({ header, warning }) => (
          <Banner key={header} tone="info">
            {warning}
          </Banner>
        ))}
      {key.length === 0 && (
        <p className="muted">
          With no key, a column of row numbers is added to the stored copy of the file as ids.
        </p>
      )}
    </div>
  );
}

const MAX_DISPLAYED_PROBLEMS = 3;

/** The files are not in the workspace yet, so each problem shows its line number without a link. */
export function ImportProblems({ problems }: { problems: readonly Problem[] }): ReactNode {
  return problems
    .slice(0, MAX_DISPLAYED_PROBLEMS)
    .map(({ code, message, fix, file, line }, index) => {
      const isAmbiguousFormat = FORMAT_SETTINGS.some(
        (formatSetting) => formatSetting.code === code,
      );
      return (
        <Banner key={index} tone={isAmbiguousFormat ? "warning" : "danger"}>
          {line !== undefined && file !== "ringside.yaml" && `Line ${line}: `}
          {message} {isAmbiguousFormat ? "Select the format above." : fix}
        </Banner>
      );
    });
}
