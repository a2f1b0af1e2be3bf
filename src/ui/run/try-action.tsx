import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "../components";
import { useRingside } from "../store";
import { previewForm } from "./run-commands";

/** Previews the selected Action. Used in the empty state of panes that need an Act. */
export function TryActionButton(): ReactNode {
  const action = useRingside((state) => state.action);
  if (action === "") return null;
  return (
    <Button icon={Play} onClick={() => void previewForm()}>
      Try the Action
    </Button>
  );
}
