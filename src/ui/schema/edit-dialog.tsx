import { useState, type ReactNode } from "react";
import { Banner, Button, Dialog, Progress } from "../components";
import { formatErrorMessage } from "../store";
import "./schema.css";

interface EditDialogProps {
  readonly title: string;
  /** If `onSave` or `onDelete` throws, the dialog stays open and displays the error. */
  readonly onSave: () => void | Promise<void>;
  readonly onDelete?: () => void;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** A form dialog whose changes are written atomically. */
export function EditDialog({
  title,
  onSave,
  onDelete,
  onClose,
  children,
}: EditDialogProps): ReactNode {
  const [error, setError] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  const runAndClose = (callback: EditDialogProps["onSave"]): void => {
    if (isBusy) return;
    setBusy(true);
    void Promise.resolve()
      .then(callback)
      .then(onClose, (cause) => setError(formatErrorMessage(cause)))
      .finally(() => setBusy(false));
  };
  const footer = (
    <>
      {onDelete && (
        <Button variant="ghost" onClick={() => runAndClose(onDelete)}>
          Delete
        </Button>
      )}
      <span className="grow">{isBusy && <Progress label="Updating references" />}</span>
    </>
  );
  return (
    <Dialog
      title={title}
      footer={footer}
      submit={{ label: onDelete ? "Change" : "Add" }}
      onSubmit={() => runAndClose(onSave)}
      onClose={onClose}
    >
      {children}
      {error && (
        <div
          key={error}
          ref={(element) => element?.scrollIntoView({ block: "nearest" })}
          className="stack"
        >
          <Banner tone="danger">{error}</Banner>
        </div>
      )}
    </Dialog>
  );
}
