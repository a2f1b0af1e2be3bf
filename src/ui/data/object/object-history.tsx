import { useState, type ReactNode } from "react";
import { Button, EditView, formatTime, ProblemList } from "../../components";
import { startReplay, useRequest } from "../../store";
import { setAsOfPosition } from "../as-of/as-of-position";

const INITIAL_VISIBLE_COUNT = 20;

/** The applied Acts that changed an object, newest first. */
export function ObjectHistory({ kind, id }: { kind: string; id: string }): ReactNode {
  const [visibleCount, setVisibleCount] = useState(INITIAL_VISIBLE_COUNT);
  const { value: changes, problems } = useRequest(`${kind} ${id}`, (session, options) =>
    session.getObjectHistory(kind, id, options),
  );
  return (
    <section aria-label="Changes to this object">
      <h3>Changes</h3>
      {problems && <ProblemList problems={problems} />}
      {changes?.length === 0 && <p className="muted">No Act in this history has changed it.</p>}
      {changes?.slice(0, visibleCount).map(({ act, edit }) => (
        <article key={act.id} className="object-change card">
          <div className="row wrap">
            <button
              type="button"
              className="link"
              title="Replay this Act"
              onClick={() => void startReplay(act.id)}
            >
              {act.action}
            </button>
            <span className="grow muted small">
              {act.principal} · {formatTime(act.time)}
            </span>
            <Button size="small" variant="ghost" onClick={() => setAsOfPosition(act.base + 1)}>
              View as of this Act
            </Button>
          </div>
          <EditView edit={edit} />
        </article>
      ))}
      {changes && changes.length > visibleCount && (
        <Button onClick={() => setVisibleCount(visibleCount * 4)}>Show earlier changes</Button>
      )}
    </section>
  );
}
