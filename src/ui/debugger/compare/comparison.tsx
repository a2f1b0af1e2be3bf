import { useMemo, useState, type ReactNode } from "react";
import { isJsonEqual, type ActRecord, type Edit, type EditSet } from "../../../kernel-sim";
import {
  Checkbox,
  EditSetDiff,
  formatEffects,
  JsonView,
  OutcomeBadge,
  pluralize,
} from "../../components";
import "./compare.css";

interface ComparisonProps {
  readonly originalRecord: ActRecord;
  readonly otherRecord: ActRecord;
  readonly otherTitle: string;
}

/** Two runs of one Act, side by side. */
export function Comparison({
  originalRecord,
  otherRecord,
  otherTitle,
}: ComparisonProps): ReactNode {
  const [shouldHideCommonEdits, setShouldHideCommonEdits] = useState(true);
  const [originalOnlyEdits, otherOnlyEdits] = useMemo(
    () => [
      subtractEdits(originalRecord.edits, otherRecord.edits),
      subtractEdits(otherRecord.edits, originalRecord.edits),
    ],
    [originalRecord, otherRecord],
  );
  const commonEditCount = originalRecord.edits.length - originalOnlyEdits.length;
  return (
    <div className="stack">
      <div className="comparison">
        <ComparisonSide
          title="As recorded"
          record={originalRecord}
          edits={shouldHideCommonEdits ? originalOnlyEdits : originalRecord.edits}
        />
        <ComparisonSide
          title={otherTitle}
          record={otherRecord}
          edits={shouldHideCommonEdits ? otherOnlyEdits : otherRecord.edits}
        />
      </div>
      {commonEditCount > 0 && (
        <Checkbox
          label={`Hide identical edits (${pluralize(commonEditCount, "edit")})`}
          checked={shouldHideCommonEdits}
          onChange={setShouldHideCommonEdits}
        />
      )}
    </div>
  );
}

function subtractEdits(edits: EditSet, otherEdits: EditSet): EditSet {
  const getEditKey = ({ kind, id }: Edit): string => `${kind} ${id}`;
  const afterByKey = new Map(otherEdits.map((edit) => [getEditKey(edit), edit.after]));
  return edits.filter((edit) => !isJsonEqual(edit.after, afterByKey.get(getEditKey(edit))));
}

function ComparisonSide({
  title,
  record,
  edits,
}: {
  title: string;
  record: ActRecord;
  edits: EditSet;
}): ReactNode {
  return (
    <section className="comparison-side card" aria-label={title}>
      <div className="toolbar">
        <h3 className="grow">{title}</h3>
        <span className="muted small">{formatEffects(record)}</span>
        <OutcomeBadge outcome={record.outcome} />
      </div>
      <div className="comparison-value" tabIndex={0}>
        {record.outcome === "ok" && (
          <JsonView name="value" value={record.value} expandedDepth={0} />
        )}
        {record.errors?.map(({ message }, index) => (
          <p key={index}>{message}</p>
        ))}
      </div>
      <div className="comparison-edits">
        {edits.length > 0 ? (
          <EditSetDiff edits={edits} />
        ) : (
          <p className="muted padded">
            {record.edits.length > 0 ? "No other edits." : "No edits."}
          </p>
        )}
      </div>
    </section>
  );
}
