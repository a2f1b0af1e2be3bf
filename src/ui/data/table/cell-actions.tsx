import { History, Pencil, SquareArrowOutUpRight, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Kind } from "../../../kernel-sim";
import { IconButton } from "../../components";
import { isEditable } from "../edits/prop-value";
import { stageEdit } from "../edits/staged-edits";
import { openObject, showLastChange } from "../navigation";

interface CellActionsProps {
  readonly kind: Kind;
  readonly id: string;
  readonly prop: string;
  readonly canChange: boolean;
  readonly onEdit: () => void;
}

/** Buttons for the cell under the cursor. */
export function CellActions({ kind, id, prop, canChange, onEdit }: CellActionsProps): ReactNode {
  return (
    <>
      <span className="muted truncate">
        {kind.name} {id} · {prop}
      </span>
      <IconButton
        size="small"
        icon={SquareArrowOutUpRight}
        label="Open the object"
        onClick={() => openObject(kind.name, id)}
      />
      <IconButton
        size="small"
        icon={Pencil}
        label="Edit the cell"
        disabled={!canChange || !isEditable(kind, prop)}
        onClick={onEdit}
      />
      <IconButton
        size="small"
        icon={History}
        label="Go to its last change"
        disabled={!kind.props.has(prop)}
        onClick={() => showLastChange(kind.name, id, prop)}
      />
      <IconButton
        size="small"
        icon={Trash2}
        label="Delete the object"
        disabled={!canChange}
        onClick={() => void stageEdit(kind.name, "delete", { id })}
      />
    </>
  );
}
