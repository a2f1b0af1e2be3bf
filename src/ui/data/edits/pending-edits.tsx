import { Pencil, Undo2, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Kind } from "../../../kernel-sim";
import { Badge, Banner, Button, IconButton, pluralize } from "../../components";
import { getStaleReason, useRingside } from "../../store";
import {
  discardEdits,
  previewEdits,
  getDirectEditSteps,
  undoLastEdit,
  useDraftSize,
} from "./staged-edits";
import { useHasStaleDerivedProps } from "./use-pending";

/** Shows that `count` of the displayed objects have pending edits. */
export function PendingEdits({ kind, count }: { kind: Kind; count: number }): ReactNode {
  const hasDirectEdits = useRingside(({ run }) => getDirectEditSteps(run).length > 0);
  const hasStaleDerivedProps = useHasStaleDerivedProps() && kind.derived.size > 0;
  return (
    <>
      {count > 0 && (
        <Badge tone="warning" icon={Pencil} title="Nothing changes until you apply the Act.">
          {pluralize(count, "pending edit")}
        </Badge>
      )}
      {count > 0 && hasDirectEdits && (
        <>
          <IconButton size="small" icon={Undo2} label="Undo the last edit" onClick={undoLastEdit} />
          <IconButton size="small" icon={X} label="Discard the edits" onClick={discardEdits} />
        </>
      )}
      {hasStaleDerivedProps && (
        <span className="muted small truncate">Derived props update after Apply</span>
      )}
    </>
  );
}

/** Explains why direct edits are not displayed inline: one failed, or their preview is gone. */
export function EditsNotice(): ReactNode {
  const draftSize = useDraftSize();
  const hasCurrentPreview = useRingside(
    (state) => getDirectEditSteps(state.run).length > 0 && !getStaleReason(state),
  );
  const error = useRingside(({ run }) => run?.record.errors?.[0]);
  const isConflict = useRingside(({ run }) => run?.record.outcome === "conflict");
  const isBusy = useRingside(({ pendingOperation }) => pendingOperation !== undefined);
  const discardButton = draftSize > 0 && (
    <Button size="small" variant="ghost" onClick={discardEdits}>
      Discard all
    </Button>
  );
  if (hasCurrentPreview && !isConflict) {
    const undoButton = (
      <Button size="small" icon={Undo2} onClick={undoLastEdit}>
        Undo the last edit
      </Button>
    );
    return (
      error && (
        <Banner
          tone="danger"
          actions={
            <>
              {undoButton}
              {discardButton}
            </>
          }
        >
          {error.message}
        </Banner>
      )
    );
  }
  if (draftSize === 0 || isBusy) return null;
  const reviewButton = (
    <Button size="small" onClick={previewEdits}>
      Review
    </Button>
  );
  return (
    <Banner
      tone="warning"
      icon={Pencil}
      actions={
        <>
          {reviewButton}
          {discardButton}
        </>
      }
    >
      {pluralize(draftSize, "edit")} that you made {draftSize > 1 ? "are" : "is"} not applied yet.
    </Banner>
  );
}
