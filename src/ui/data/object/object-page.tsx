import { Box, History, Pencil, Sigma, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Edit, Kind, Row, TablePage } from "../../../kernel-sim";
import {
  Badge,
  EmptyState,
  IconButton,
  ProblemList,
  Progress,
  getObjectTitle,
} from "../../components";
import { openTab, useRequest, useRingside } from "../../store";
import "../data.css";
import "../grid/grid.css";
import { EditsNotice, PendingEdits } from "../edits/pending-edits";
import { isEditable, PropEditor, PropValue } from "../edits/prop-value";
import { stageEdit } from "../edits/staged-edits";
import { useEditsWithDerived, usePendingEdits } from "../edits/use-pending";
import { AsOfBanner, AsOfButton } from "../as-of/as-of-controls";
import { useAsOf } from "../as-of/as-of-position";
import { parseObjectTabName, showLastChange } from "../navigation";
import { LinkedObjects } from "./linked-objects";
import { ObjectHistory } from "./object-history";

export default function ObjectPage({ name }: { name: string }): ReactNode {
  const { kind: kindName, id } = parseObjectTabName(name);
  const kind = useRingside((state) => state.definitions.kinds.get(kindName));
  const { asOfPosition } = useAsOf();
  const pendingById = usePendingEdits(kindName);
  const edit = pendingById.get(id);
  const { value: page, problems } = useRequest(`${name} ${asOfPosition}`, (session, options) =>
    session.getTablePage({ kind: kindName, where: { id } }, { ...options, at: asOfPosition }),
  );
  const row = page?.rows[0] ?? edit?.after ?? undefined;
  const canChange = row !== undefined && asOfPosition === undefined && edit?.after !== null;

  return (
    <div className="pane data-pane">
      <div className="toolbar">
        <h2 className="row grow">
          <button
            type="button"
            className="link"
            onClick={() => openTab({ type: "kind", name: kindName })}
          >
            {kindName}
          </button>
          <span className="truncate">{id}</span>
          <span className="muted truncate">{getObjectTitle(row ?? null, kind)}</span>
        </h2>
        {edit?.after === null && <Badge tone="danger">deletion pending</Badge>}
        {kind && <PendingEdits kind={kind} count={edit ? 1 : 0} />}
        <AsOfButton />
        <IconButton
          icon={Trash2}
          label="Delete the object"
          disabled={!canChange}
          onClick={() => void stageEdit(kindName, "delete", { id })}
        />
      </div>
      <AsOfBanner />
      <div className="scroll padded object-page">
        {problems && <ProblemList problems={problems} />}
        {!page && !problems && <Progress label={`Reading ${name}`} />}
        {page && !row && (
          <EmptyState icon={Box} title={`${name} not found`}>
            It does not exist at this position, or this principal may not read it.
          </EmptyState>
        )}
        {kind && page && row && (
          <PropList
            kind={kind}
            page={page}
            row={row}
            pendingById={pendingById}
            canChange={canChange}
          />
        )}
        {kind &&
          page?.rows[0] &&
          [...kind.links.values()].map((link) => (
            <LinkedObjects key={link.name} kind={kindName} id={id} link={link} />
          ))}
        {page && <ObjectHistory kind={kindName} id={id} />}
      </div>
      <EditsNotice />
    </div>
  );
}

interface PropListProps {
  readonly kind: Kind;
  readonly page: TablePage;
  readonly row: Row;
  readonly pendingById: ReadonlyMap<string, Edit>;
  readonly canChange: boolean;
}

function PropList({ kind, page, row, pendingById, canChange }: PropListProps): ReactNode {
  const edit = useEditsWithDerived(kind, [row], pendingById).get(row.id);
  const [editingProp, setEditingProp] = useState<string>();
  return (
    <dl className="object-props card">
      {page.columns.map((prop) => {
        const valueProps = { kind, row, prop, edit };
        const derivedProp = kind.derived.get(prop);
        return (
          <div key={prop}>
            <dt className="row muted" title={(derivedProp ?? kind.props.get(prop))?.description}>
              <span className="truncate">{prop}</span>
              {derivedProp && <Sigma />}
            </dt>
            <dd className="row" tabIndex={-1}>
              <div className="grow">
                {editingProp === prop ? (
                  <PropEditor {...valueProps} onDone={() => setEditingProp(undefined)} />
                ) : (
                  (page.failures.get(prop)?.message ?? <PropValue {...valueProps} isExpanded />)
                )}
              </div>
              {canChange && isEditable(kind, prop) && (
                <IconButton
                  size="small"
                  icon={Pencil}
                  label={`Edit ${prop}`}
                  onClick={() => setEditingProp(prop)}
                />
              )}
              {!derivedProp && (
                <IconButton
                  size="small"
                  icon={History}
                  label={`Last change of ${prop}`}
                  onClick={() => showLastChange(kind.name, row.id, prop)}
                />
              )}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
