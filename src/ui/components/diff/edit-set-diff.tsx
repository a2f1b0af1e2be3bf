import { ChevronDown } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { listChangedProps, type Edit, type EditSet } from "../../../kernel-sim";
import { useRingside } from "../../store";
import { VirtualList } from "../display/virtual-list";
import { getObjectTitle } from "../form/object-title";
import { getChangeType, buildDiffRows, type EditChangeType, type KindHeading } from "./diff-rows";
import { PropChangeView } from "./prop-change";

const CHANGE_STYLES = {
  created: { sign: "+", tone: "success" },
  changed: { sign: "~", tone: "warning" },
  deleted: { sign: "−", tone: "danger" },
} satisfies Record<EditChangeType, object>;

/**
 * Displays the old and new values of changed props, grouped by kind. Its parent must have a height.
 */
export function EditSetDiff({ edits }: { edits: EditSet }): ReactNode {
  const [collapsedKinds, setCollapsedKinds] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => buildDiffRows(edits, collapsedKinds), [edits, collapsedKinds]);
  const toggleKind = (kind: string): void => {
    const nextCollapsedKinds = new Set(collapsedKinds);
    if (!nextCollapsedKinds.delete(kind)) nextCollapsedKinds.add(kind);
    setCollapsedKinds(nextCollapsedKinds);
  };
  return (
    <VirtualList label="Edits" count={rows.length} estimatedRowHeight={52}>
      {(index) => {
        const row = rows[index]!;
        if (!("counts" in row)) return <EditView edit={row} />;
        return (
          <KindHeadingRow
            {...row}
            isCollapsed={collapsedKinds.has(row.kind)}
            onToggle={() => toggleKind(row.kind)}
          />
        );
      }}
    </VirtualList>
  );
}

/** An `EditSetDiff` for a dialog: it is as tall as its edits, up to the space available. */
export function EditSetCard(props: { edits: EditSet; emptyMessage: string }): ReactNode {
  const { edits, emptyMessage } = props;
  if (edits.length === 0) return <p className="muted">{emptyMessage}</p>;
  return (
    <section className="card diff-card" aria-label="Edit-set">
      <EditSetDiff edits={edits} />
    </section>
  );
}

function KindHeadingRow(
  props: KindHeading & { isCollapsed: boolean; onToggle: () => void },
): ReactNode {
  const { kind, counts, isCollapsed, onToggle } = props;
  return (
    <button
      type="button"
      className="list-row diff-kind"
      aria-expanded={!isCollapsed}
      onClick={onToggle}
    >
      <ChevronDown />
      <strong className="grow truncate">{kind}</strong>
      {Object.entries(counts).map(
        ([changeType, editCount]) =>
          editCount > 0 && (
            <span key={changeType} className="muted numeric">
              {editCount.toLocaleString("en")} {changeType}
            </span>
          ),
      )}
    </button>
  );
}

/** One object's changes. */
export function EditView({ edit }: { edit: Edit }): ReactNode {
  const kind = useRingside((state) => state.definitions.kinds.get(edit.kind));
  const { before, after } = edit;
  const changeType = getChangeType(edit);
  return (
    <div className="diff-edit">
      <div className="row">
        <span
          className="diff-sign"
          data-tone={CHANGE_STYLES[changeType].tone}
          role="img"
          aria-label={changeType}
        >
          {CHANGE_STYLES[changeType].sign}
        </span>
        <span className="diff-object truncate">
          {edit.kind} {edit.id}
        </span>
        <span className="muted truncate grow">{getObjectTitle(after ?? before, kind)}</span>
      </div>
      <dl className="diff-props mono">
        {listChangedProps(edit).map((name) => (
          <div key={name}>
            <dt className="truncate" title={name}>
              {name}
            </dt>
            <dd>
              <PropChangeView edit={edit} name={name} type={kind?.props.get(name)} />
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
