import type { ReactNode } from "react";
import type { Link } from "../../../kernel-sim";
import { Button, getObjectTitle } from "../../components";
import { useRequest, useRingside } from "../../store";
import { useAsOf } from "../as-of/as-of-position";
import { openLinkedTable, openObject } from "../navigation";

const MAX_LINKED_OBJECTS = 12;

/**
 * Lists the targets of one link of an object. Renders nothing if the principal may not follow it.
 */
export function LinkedObjects({
  kind,
  id,
  link,
}: {
  kind: string;
  id: string;
  link: Link;
}): ReactNode {
  const { asOfPosition } = useAsOf();
  const targetKind = useRingside((state) => state.definitions.kinds.get(link.kind));
  const linkSource = { kind, id, link: link.name };
  const { value: page } = useRequest(
    JSON.stringify([linkSource, asOfPosition]),
    (session, options) =>
      session.getTablePage(
        { kind: link.kind, from: linkSource, derived: [], limit: MAX_LINKED_OBJECTS },
        { ...options, at: asOfPosition },
      ),
  );
  if (page === undefined) return null;
  return (
    <section aria-label={link.name}>
      <div className="row">
        <h3>{link.name}</h3>
        <span className="grow muted numeric">{link.many && page.total.toLocaleString("en")}</span>
        {link.many && page.total > 0 && (
          <Button
            size="small"
            variant="ghost"
            onClick={() => openLinkedTable(link.kind, linkSource)}
          >
            Open as a table
          </Button>
        )}
      </div>
      {page.total === 0 && <p className="muted">None.</p>}
      <ul className="row wrap">
        {page.rows.map((row) => (
          <li key={row.id}>
            <Button size="small" onClick={() => openObject(link.kind, row.id)}>
              {link.kind} {row.id}
              <span className="muted truncate">{getObjectTitle(row, targetKind)}</span>
            </Button>
          </li>
        ))}
      </ul>
    </section>
  );
}
