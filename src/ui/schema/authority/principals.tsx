import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { formatValueForError, type Principal } from "../../../kernel-sim";
import { Button } from "../../components";
import { useRingside } from "../../store";
import { MemberRow } from "../form-parts";
import { PrincipalDialog } from "./principal-dialog";

/** Lists the principals, or only those with `role`. Each row opens an edit dialog. */
export function PrincipalList({ role }: { role?: string }): ReactNode {
  const principals = useRingside((state) => state.definitions.principals);
  const [editTarget, setEditTarget] = useState<{ principal?: Principal }>();
  return (
    <>
      <ul className="schema-members card">
        {[...principals.values()]
          .filter((principal) => role === undefined || principal.role === role)
          .map((principal) => (
            <MemberRow
              key={principal.name}
              name={principal.name}
              category={principal.role}
              detail={Object.entries(principal.attrs)
                .map(([name, value]) => `${name}: ${formatValueForError(value)}`)
                .join(", ")}
              onOpen={() => setEditTarget({ principal })}
            />
          ))}
      </ul>
      <Button icon={Plus} onClick={() => setEditTarget({})}>
        Add a principal
      </Button>
      {editTarget && (
        <PrincipalDialog
          existingPrincipal={editTarget.principal}
          initialRole={role}
          onClose={() => setEditTarget(undefined)}
        />
      )}
    </>
  );
}
