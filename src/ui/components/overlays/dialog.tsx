import { X, type LucideIcon } from "lucide-react";
import { Dialog as RadixDialog } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "../controls/button";
import { useReturnFocus } from "./use-return-focus";

interface ModalDialogProps {
  readonly title: string;
  readonly description?: ReactNode;
  readonly size?: "small" | "medium" | "large";
  readonly onClose: () => void;
  /** The primary button, which is last in the footer, after Cancel. */
  readonly submit?: {
    readonly label: string;
    readonly icon?: LucideIcon;
    readonly danger?: boolean;
    readonly disabled?: boolean;
  };
  /** Called when the primary button is clicked, or Enter is pressed in a field. */
  readonly onSubmit?: () => void;
  /** Additional buttons, rendered before Cancel and the primary button. */
  readonly footer?: ReactNode;
  readonly children?: ReactNode;
}

/** A modal dialog. It is open for as long as it is rendered. */
export function Dialog(props: ModalDialogProps): ReactNode {
  const {
    title,
    description,
    size = "medium",
    onClose,
    submit,
    onSubmit,
    footer,
    children,
  } = props;
  const returnFocus = useReturnFocus();
  return (
    <RadixDialog.Root open onOpenChange={onClose}>
      <RadixDialog.Portal>
        <RadixDialog.Overlay className="scrim">
          <RadixDialog.Content
            className="dialog"
            data-size={size}
            {...(!description && { "aria-describedby": undefined })}
            onCloseAutoFocus={returnFocus}
          >
            <form
              onSubmit={(event) => {
                event.preventDefault();
                // React would otherwise bubble the event through the portal to a parent dialog's
                // form.
                event.stopPropagation();
                onSubmit?.();
              }}
            >
              <div className="dialog-head">
                <RadixDialog.Title>{title}</RadixDialog.Title>
                {description && (
                  <RadixDialog.Description className="muted">{description}</RadixDialog.Description>
                )}
              </div>
              {children && <div className="dialog-body stack">{children}</div>}
              {(footer || submit) && (
                <div className="dialog-foot">
                  {footer}
                  {submit && <Button onClick={onClose}>Cancel</Button>}
                  {submit && (
                    <Button
                      type="submit"
                      variant={submit.danger ? "danger" : "primary"}
                      icon={submit.icon}
                      disabled={submit.disabled}
                    >
                      {submit.label}
                    </Button>
                  )}
                </div>
              )}
            </form>
            <Button
              variant="ghost"
              className="dialog-close"
              icon={X}
              aria-label="Close"
              data-square
              onClick={onClose}
            />
          </RadixDialog.Content>
        </RadixDialog.Overlay>
      </RadixDialog.Portal>
    </RadixDialog.Root>
  );
}
