import { CircleAlert, CircleCheck, X } from "lucide-react";
import { Toast } from "radix-ui";
import type { ReactNode } from "react";
import { runWithErrorToast, dismissToast, useToasts } from "../../store";
import { Button } from "../controls/button";

const SHORT_DURATION_MS = 4000;
const LONG_DURATION_MS = 12_000;

export function Toasts(): ReactNode {
  const toasts = useToasts();
  return (
    <Toast.Provider>
      {toasts.map(({ id, text, tone = "success", action }) => (
        <Toast.Root
          key={id}
          className="floating toast"
          data-tone={tone}
          duration={action || tone !== "success" ? LONG_DURATION_MS : SHORT_DURATION_MS}
          onOpenChange={() => dismissToast(id)}
        >
          {tone === "success" ? (
            <CircleCheck className="toned" />
          ) : (
            <CircleAlert className="toned" />
          )}
          <Toast.Description className="grow">{text}</Toast.Description>
          {action && (
            <Toast.Action altText={action.label} asChild>
              <Button size="small" onClick={() => void runWithErrorToast(action.run)}>
                {action.label}
              </Button>
            </Toast.Action>
          )}
          <Toast.Close asChild>
            <Button variant="ghost" size="small" icon={X} aria-label="Dismiss" data-square />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="toasts" hotkey={["altKey", "KeyN"]} label="Notifications" />
    </Toast.Provider>
  );
}
