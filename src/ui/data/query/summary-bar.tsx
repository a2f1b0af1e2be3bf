import { useState, type ReactNode } from "react";
import { Select } from "../../components";
import { useRingside } from "../../store";
import {
  listNumericProps,
  listGroupings,
  MEASURE_LABELS,
  buildSummaryExpression,
  type SummaryQuery,
} from "./summary";

const EMPTY_SUMMARY: SummaryQuery = { kind: "", measure: "count" };

interface SummaryBarProps {
  /** The query text. The menus reset when it differs from the query that they generated. */
  readonly query: string;
  readonly onSubmit: (query: string) => void;
}

/** Menus that generate an aggregate query. */
export function SummaryBar({ query, onSubmit }: SummaryBarProps): ReactNode {
  const kinds = useRingside((state) => state.definitions.kinds);
  const [selectedSummary, setSelectedSummary] = useState<SummaryQuery>();
  const summary =
    selectedSummary && buildSummaryExpression(selectedSummary, kinds) === query
      ? selectedSummary
      : EMPTY_SUMMARY;
  const { kind, measure, amount, groupBy = "" } = summary;
  const selectSummary = (newSummary: SummaryQuery): void => {
    setSelectedSummary(newSummary);
    onSubmit(buildSummaryExpression(newSummary, kinds));
  };
  const numericProps = listNumericProps(kind, kinds);
  const measureOptions = Object.entries(MEASURE_LABELS)
    .map(([value, label]) => ({ value: value as SummaryQuery["measure"], label }))
    .filter(({ value }) => value === "count" || numericProps.length > 0);
  return (
    <div className="query-bar summary-bar" role="group" aria-label="Summary">
      <Select
        aria-label="Summarize"
        placeholder="Summarize a kind…"
        value={kind}
        options={[...kinds.keys()]}
        onChange={(newKind) => selectSummary({ ...EMPTY_SUMMARY, kind: newKind })}
      />
      {kind && (
        <>
          <Select
            aria-label="Measure"
            value={measure}
            options={measureOptions}
            onChange={(newMeasure) =>
              selectSummary({ ...summary, measure: newMeasure, amount: amount ?? numericProps[0] })
            }
          />
          {measure !== "count" && (
            <Select
              aria-label="Amount"
              value={amount ?? ""}
              options={numericProps}
              onChange={(amountProp) => selectSummary({ ...summary, amount: amountProp })}
            />
          )}
          <Select
            aria-label="Group by"
            value={groupBy}
            options={[
              { value: "", label: "overall" },
              ...listGroupings(kind, kinds).map(({ label }) => ({
                value: label,
                label: `by ${label}`,
              })),
            ]}
            onChange={(groupingLabel) => selectSummary({ ...summary, groupBy: groupingLabel })}
          />
        </>
      )}
    </div>
  );
}
